#include "hotspot/stack/oop_map.h"

#include "hotspot/vm/packed.h"

#define MAX_OOP_MAPS (1 << 20)
#define MAX_REGISTER_PLACES 4096
#define PLACE_SIZE 4

/* A map may also name registers, and up to 255 arguments in the caller's frame. */
#define BYTES_BEYOND_FRAME (4 * KIB)

/* The address of the entries for a pc, and their number; 0 if there is no such map. */
static uint64_t locate_map(const struct vm *vm, uint64_t blob, uint64_t offset, uint32_t *count)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t set = vm_get(vm, blob, entries->blob_oop_maps);
	uint64_t maps = set ? MIN(vm_get(vm, set, entries->oop_maps_count), MAX_OOP_MAPS) : 0;
	uint64_t pairs = set + entries->oop_maps_size.value,
		 pair_size = entries->oop_map_pair_size.value;
	/* The maps are in the order of their pcs. */
	for (uint64_t i = 0; i < maps && i <= offset; i++) {
		/* JDK 8 has an array of pointers; later releases, pairs of a pc and an offset. */
		uint64_t entry =
			pair_size ? pairs + i * pair_size
				  : vm_pointer_at(vm, vm_get(vm, set, entries->oop_maps_data), i);
		if (vm_get(vm, entry, entries->oop_map_pc) != offset)
			continue;
		uint64_t map = pair_size ? pairs + maps * pair_size +
						   vm_get(vm, entry, entries->oop_map_offset)
					 : entry;
		*count = vm_get(vm, map, entries->oop_map_count);
		return pair_size ? map + entries->oop_map_size.value
				 : vm_get(vm, map, entries->oop_map_data);
	}
	return 0;
}

bool oop_map_find(const struct vm *vm, uint64_t blob, uint64_t pc_offset, struct oop_map *map)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t address = locate_map(vm, blob, pc_offset, &map->entries_left);
	uint64_t first_stack_place = vm_static(vm, entries->first_stack_slot);
	if (!address || !first_stack_place || first_stack_place > MAX_REGISTER_PLACES ||
	    entries->missing[CAP_OOP_MAPS])
		return false;
	map->format = (struct oop_map_format){ .bias = vm->release.unsigned5_bias,
					       .type_bits = entries->oop_map_slot_shift.value % 32,
					       .oop_type = entries->oop_map_oop.value,
					       .narrow_type = entries->oop_map_narrow.value,
					       .saved_type = entries->oop_map_saved.value,
					       .derived_type = entries->oop_map_derived.value,
					       .first_stack_place = first_stack_place };
	map->stream = cursor_at(vm->memory, address);
	return true;
}

bool oop_map_next(struct oop_map *map, struct oop_slot *slot)
{
	const struct oop_map_format *format = &map->format;
	while (map->entries_left && !map->stream.failed) {
		map->entries_left--;
		uint32_t entry = cursor_unsigned5(&map->stream, format->bias);
		uint32_t type = entry & ((1U << format->type_bits) - 1),
			 place = entry >> format->type_bits;
		if (type == format->saved_type || type == format->derived_type)
			cursor_unsigned5(&map->stream, format->bias);
		if (map->stream.failed || (type != format->oop_type && type != format->narrow_type))
			continue;
		slot->is_narrow = type != format->oop_type;
		slot->in_register = place < format->first_stack_place;
		slot->offset =
			slot->in_register ? 0 : (place - format->first_stack_place) * PLACE_SIZE;
		return true;
	}
	return false;
}

bool oop_map_fits(struct oop_map map, uint64_t frame_size)
{
	uint64_t room = frame_size + BYTES_BEYOND_FRAME;
	if (map.entries_left > room / PLACE_SIZE)
		return false;
	for (struct oop_slot slot; oop_map_next(&map, &slot);)
		if (slot.offset >= room)
			return false;
	return !map.stream.failed;
}
