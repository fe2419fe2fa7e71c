/* Serial: eden, two survivor spaces and an old space, each contiguous. */
#include "hotspot/gc/collector.h"
#include "hotspot/gc/spaces.h"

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
