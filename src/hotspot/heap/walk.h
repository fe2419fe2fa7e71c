/* Walks one space from bottom to top and accounts for every byte of it. */
#pragma once

#include "hotspot/gc/heap_map.h"
#include "hotspot/gc/probe.h"
#include "hotspot/heap/reachable.h"
#include "model/chunk_builder.h"

/* One walker serves one thread. */
struct walker {
	const struct heap_map *map;
	const struct reachable *reachable; /* may be NULL */
	struct chunk_builder *builder;
	const struct heap_space *space;
	uint64_t stop; /* the walk ends at the first object at or after this */
	bool saw_compaction;
	struct probe probe;
};

/* Sets the space's `marked_bytes`. */
void walk_space(struct walker *walker, struct heap_space *space);

/* Whether a walk of this space can begin at any object, knowing nothing of those before it. */
bool space_is_divisible(const struct vm *vm, const struct heap_map *map,
			const struct heap_space *space);

/* Walks a divisible space from an object at `part.start` to the first at or after `part.end`. */
void walk_part(struct walker *walker, const struct heap_space *space, struct range part);

/* The first address of a range at which objects seem to start, or 0. Stale bytes may deceive it. */
uint64_t guess_object_start(struct walker *walker, const struct heap_space *space,
			    struct range range);
