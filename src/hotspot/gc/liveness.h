/* What the collectors that leave dead objects in place have in common. */
#pragma once

#include "hotspot/gc/heap_map.h"

/* Whether this offset in the collector's structure for a space holds its `marked_bytes`. */
typedef bool live_count_test(const struct vm *vm, const struct heap_space *space, uint64_t offset);

/* No table says where a collector counts live bytes, so this tries each offset below `size`. */
bool has_matching_count(const struct vm *vm, const struct heap_map *map, uint64_t size,
			live_count_test *matches);

/* The first set bit in [from, end) of a bitmap in the target, or `end`. Unreadable bits are set. */
uint64_t next_set_bit(const struct vm *vm, uint64_t bitmap, uint64_t from, uint64_t end);

/* The `next_live` of a collector whose marks for the whole heap are in `vm->mark_bitmap`. */
uint64_t next_in_mark_bitmap(const struct vm *vm, const struct heap_space *space, uint64_t address);
