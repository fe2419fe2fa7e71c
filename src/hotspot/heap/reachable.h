/*
 * Marks the reachable objects ourselves, where the collector's own marks are missing. A dead object
 * of an unloaded class may name memory that now holds another class, and would be counted as an
 * instance of that one. The marking is conservative: any word that looks like a reference is a
 * root.
 */
#pragma once

#include "hotspot/gc/heap_map.h"

/* The result of the marking. The caller owns it, and threads may share it. */
struct reachable;

/* Whether a space has a part for which the collector's marks are missing. */
bool needs_marking(const struct heap_map *map);

/* NULL if no space needs marking, or if the result cannot be trusted. Notes any doubt. */
struct reachable *find_reachable(struct vm *vm, const struct heap_map *map);
void reachable_free(struct reachable *reachable);

/* The first place in a range where a reached object starts, or else the range's end. */
uint64_t next_reached(const struct reachable *reachable, struct range range);

/* Whether this is the shape of an object whose class may have replaced an unloaded one. */
bool is_suspect(const struct reachable *reachable, uint64_t shape);

/* Whether an object may be a filler. Those are unreachable by nature, and so prove nothing. */
bool may_be_filler(const struct reachable *reachable, uint64_t shape);

/* Whether only a word of the C heap, which may be stale, leads to a custom loader's object. */
bool is_doubted(const struct reachable *reachable, uint64_t object);
