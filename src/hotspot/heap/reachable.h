/*
 * A conservative trace that stands in for a collector's missing marks. It tells the dead objects
 * of unloaded classes from those of the classes that have been given the same memory since.
 */
#ifndef JCOREADDR_HOTSPOT_HEAP_REACHABLE_H
#define JCOREADDR_HOTSPOT_HEAP_REACHABLE_H

#include "hotspot/gc/heap_map.h"

/* The caller owns it; threads may share it. */
struct reachable;

/* Whether a space has a part that only this trace can sift. */
bool needs_trace(const struct heap_map *map);

/* NULL if no space needs the trace, or if it cannot be trusted. Leaves a note on any doubt. */
struct reachable *find_reachable(struct vm *vm, const struct heap_map *map);
void reachable_free(struct reachable *reachable);

/* The first place in a range where a reached object starts, or else the range's end. */
uint64_t next_reached(const struct reachable *reachable, struct range range);

/* Whether this is the shape of an object whose class may have replaced an unloaded one. */
bool is_suspect(const struct reachable *reachable, uint64_t shape);

/* A filler covers old objects, which a stale root may well name. Its class is never a new one. */
bool may_be_filler(const struct reachable *reachable, uint64_t shape);

/* Whether only a word of the C heap leads to this custom loader's object: a handle, or a relic. */
bool is_doubted(const struct reachable *reachable, uint64_t object);

#endif
