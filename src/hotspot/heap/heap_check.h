/*
 * Holds a finished walk to what is true of any heap: the mirrors of loaded classes and the objects
 * of running threads are objects, and so is whatever an object that is reached from them refers to.
 * Marks, bounds, forwarding tables and buffers are found by patterns, and a wrong one breaks this.
 */
#pragma once

#include "hotspot/gc/heap_map.h"

struct heap_verdict {
	uint64_t followed;   /* references */
	uint64_t unmarked;   /* those of them whose target the collector's marks call dead */
	uint64_t lost;       /* those that lead to no object for another reason */
	uint64_t first_lost; /* the slot, or for a root its target */
};

/* Checks every root, and a sample of the rest that grows with the heap. The chunks are sorted. */
struct heap_verdict check_heap(struct vm *vm, const struct heap_map *map,
			       const struct epoch_record *walked);
