/* What a collector has half done: objects that exist twice, and buffers that it is filling. */
#pragma once

#include "hotspot/gc/heap_map.h"
#include "hotspot/gc/probe.h"

/* Adds the collector's open buffers and half-scanned arrays to a sorted map. */
void find_moves(struct vm *vm, struct heap_map *map);

/* Whether objects of this space may have been copied or be about to be. */
static inline bool space_is_moving(const struct vm *vm, const struct heap_space *space)
{
	return vm_has(vm, VM_IN_COLLECTION) || (space->traits & SPACE_EVACUATING);
}

struct moved_object {
	struct probed_object object;
	uint64_t copy;  /* set if the object is counted there, and not here */
	bool unsettled; /* claimed for promotion, and its copy may or may not be counted */
	bool sliding;   /* a compaction has given it a new place, and may be overwriting others */
};

/* As probe_object(), for a space that is moving. */
bool probe_moving_object(struct probe *probe, const struct heap_map *map,
			 const struct heap_space *space, struct range range,
			 struct moved_object *found);
