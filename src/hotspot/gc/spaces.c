#include "hotspot/gc/spaces.h"

void add_contiguous_space(struct vm *vm, struct heap_map *map, const char *name, unsigned traits,
			  uint64_t space)
{
	const struct vm_entries *entries = &vm->entries;
	heap_map_add(map, vm, name, traits, vm_get(vm, space, entries->space_bottom),
		     vm_get(vm, space, entries->space_top), vm_get(vm, space, entries->space_end));
}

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

void continue_humongous(const struct vm *vm, struct heap_map *map, struct space_record region)
{
	struct heap_space *last =
		map->spaces.count ? &map->spaces.items[map->spaces.count - 1] : NULL;
	if (last && (last->traits & SPACE_ONE_OBJECT) && last->record.end == region.start &&
	    region.start <= region.top && region.top <= region.end && region.top % HEAP_WORD == 0 &&
	    region.end <= vm->model->vm.heap_end) {
		last->record.top = region.top;
		last->record.end = region.end;
	} else if (!vm_has(vm, VM_IN_COLLECTION)) {
		/* A pause frees the regions of a dead object one by one. */
		map->damaged_spaces++;
	}
}
