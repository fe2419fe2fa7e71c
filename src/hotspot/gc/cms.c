/*
 * CMS: Serial's young generation, and an old space in which objects lie between free blocks.
 * Its marks are not needed: an unloaded class keeps its memory until its objects have been swept.
 */
#include "hotspot/gc/collector.h"
#include "hotspot/gc/spaces.h"
#include "hotspot/vm/flags.h"
#include "hotspot/vm/header.h"

/* While ParNew promotes an object, it forwards that object to the address 4. */
#define MARK_CLAIMED (4 | MARK_FORWARDED)

#define FIRST_WITHOUT_DEFNEW 9

static bool is_being_collected(const struct vm *vm, uint64_t generation)
{
	const struct vm_entries *entries = &vm->entries;
	return vm_get(vm, generation + entries->cms_statistics.value + entries->cms_timer.value,
		      entries->cms_timer_running);
}

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	const struct vm_entries *entries = &vm->entries;
	bool parallel = vm->model->vm.feature >= FIRST_WITHOUT_DEFNEW || vm_flag(vm, "UseParNewGC");
	uint64_t old = add_young_generation(vm, map, parallel ? 0 : SPACE_COPY_TARGET);
	uint64_t young = vm_get(vm, vm_static(vm, entries->heap), entries->serial_young);
	bool promoting = is_being_collected(vm, young);

	uint64_t space = vm_get(vm, old, entries->cms_space);
	uint64_t end = vm_get(vm, space, entries->space_end);
	struct heap_space *added =
		heap_map_add(map, vm, "old", SPACE_FREE_LIST | (promoting ? SPACE_LINKED_MARKS : 0),
			     vm_get(vm, space, entries->space_bottom), end, end);
	/* CMS cuts small objects from one block, whose unused rest has no header. */
	uint64_t block = space + entries->cms_linear_block.value,
		 rest = memory_u64(vm->memory, block);
	uint64_t words = vm_get(vm, block, entries->cms_linear_block_words);
	if (added)
		added->bare_block = (struct range){ rest, rest + words * HEAP_WORD };

	if (promoting && !parallel)
		model_note(vm->model, NOTE_PARTIAL, PART_HEAP,
			   "an object that was being promoted may be counted twice");
}

static uint64_t free_block_size(const struct vm *vm, const struct heap_space *space,
				uint64_t address)
{
	const struct vm_entries *entries = &vm->entries;
	if (address == space->bare_block.start && address != space->bare_block.end)
		return space->bare_block.end - address;
	uint64_t first = vm_get(vm, address, entries->cms_chunk_words);
	if (!vm_has(vm, VM_COMPRESSED_OOPS))
		return vm_get(vm, address, entries->cms_chunk_previous) & 1 ? first * HEAP_WORD : 0;
	/* With compressed pointers, a free block keeps its size and flag in the mark word. */
	uint64_t sized = first >> entries->cms_free_shift.value % 64;
	bool is_free = (first & MARK_BIASED_MASK) == MARK_UNLOCKED && (sized & 1);
	return is_free ? (sized >> 1) * HEAP_WORD : 0;
}

static uint64_t object_block_size(const struct vm *vm, uint64_t object_size)
{
	return MAX(object_size,
		   align_up(vm->entries.cms_chunk_size.value, vm->model->vm.alignment));
}

const struct collector cms_collector = {
	.name = "CMS",
	.flag = "UseConcMarkSweepGC",
	.capability = CAP_CMS,
	.has_card_table = true,
	.claimed_mark = MARK_CLAIMED,
	.add_spaces = add_spaces,
	.free_block_size = free_block_size,
	.object_block_size = object_block_size,
};
