/* The kinds of space that several collectors share. */
#pragma once

#include "hotspot/gc/heap_map.h"

/* Adds one of HotSpot's ContiguousSpaces, which several collectors use. */
void add_contiguous_space(struct vm *vm, struct heap_map *map, const char *name, unsigned traits,
			  uint64_t space);

/* Adds the young generation that Serial and CMS share, and gives their old generation. */
uint64_t add_young_generation(struct vm *vm, struct heap_map *map, unsigned to_space_traits);

/* Extends the last space, which holds one object, by the next region that the object spans. */
void continue_humongous(const struct vm *vm, struct heap_map *map, struct space_record region);
