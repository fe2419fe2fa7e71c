/* Epsilon: one space that is never collected. */
#include "hotspot/gc/collector.h"
#include "hotspot/gc/spaces.h"

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	uint64_t heap = vm_static(vm, vm->entries.heap);
	add_contiguous_space(vm, map, "heap", SPACE_ALLOCATING,
			     vm_get(vm, heap, vm->entries.epsilon_space));
}

const struct collector epsilon_collector = {
	.name = "Epsilon",
	.flag = "UseEpsilonGC",
	.capability = CAP_EPSILON,
	.frees_only_in_pauses = true,
	.add_spaces = add_spaces,
};
