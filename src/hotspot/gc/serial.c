/* Serial: eden, two survivor spaces and an old space, each contiguous. */
#include "hotspot/gc/collector.h"

uint64_t add_young_generation(struct vm *vm, struct heap_map *map, unsigned to_space_traits)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t heap = vm_static(vm, entries->heap);
	uint64_t young = vm_get(vm, heap, entries->serial_young);
	add_contiguous_space(vm, map, "eden", SPACE_ALLOCATING,
			     vm_get(vm, young, entries->serial_eden));
	add_contiguous_space(vm, map, "survivor", 0, vm_get(vm, young, entries->serial_from));
	add_contiguous_space(vm, map, "survivor", to_space_traits,
			     vm_get(vm, young, entries->serial_to));
	/* JDK 8 has an array of generations. */
	return entries->serial_old.present
		       ? vm_get(vm, heap, entries->serial_old)
		       : vm_pointer_at(vm, heap + entries->serial_young.value, 1);
}

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	uint64_t old = add_young_generation(vm, map, SPACE_COPY_TARGET);
	add_contiguous_space(vm, map, "old", SPACE_COPY_TARGET,
			     vm_get(vm, old, vm->entries.serial_tenured));
}

const struct collector serial_collector = {
	.name = "Serial",
	.flag = "UseSerialGC",
	.capability = CAP_SERIAL,
	.has_card_table = true,
	.frees_only_in_pauses = true,
	.add_spaces = add_spaces,
};
