/*
 * Which objects of G1's old regions are alive. Neither the mark bitmap nor the bound below which
 * it holds is exported, so both are found by their patterns.
 */
#pragma once

#include "hotspot/gc/heap_map.h"

/*
 * Sets `marked_until` in the old regions, whose handles are set, or else `unmarked_until`. The
 * bound lies after the tag.
 */
void g1_use_marks(struct vm *vm, struct heap_map *map, uint64_t tag_offset);

bool g1_confirms_marks(const struct vm *vm, const struct heap_map *map);

const uint8_t *g1_marks_of(const struct vm *vm, const struct heap_space *space);
