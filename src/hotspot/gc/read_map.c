#include "hotspot/gc/read_map.h"

#include "hotspot/gc/collector.h"
#include "hotspot/gc/tlab.h"

#define VM_FRAME_WORDS 512

/*
 * A pause also allocates, at the start of a space, for the thread that asked for it. That thread
 * has no TLAB and may not have woken yet; the address is in the request, among its VM frames.
 */
static bool awaits_allocation(const struct heap_map *map, const struct vm *vm, uint64_t thread)
{
	uint64_t words[VM_FRAME_WORDS];
	uint64_t java_sp =
		vm_get(vm, thread + vm->entries.thread_anchor.value, vm->entries.anchor_sp);
	if (!java_sp || !vm->model->vm.collections ||
	    !memory_read(vm->memory, java_sp - sizeof(words), words, sizeof(words)))
		return false;
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		const struct heap_space *space = heap_map_space(map, words[i]);
		if (space && words[i] == space->record.start && (space->traits & SPACE_ALLOCATING))
			return true;
	}
	return false;
}

static void add_tlabs(struct heap_map *map, const struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t crashed = vm_static(vm, entries->crashed_thread);
	VECTOR_FOR_EACH(listed, &vm->threads) {
		uint64_t thread = listed->address;
		uint32_t id = listed->id % (1U << SHAPE_DETAIL_BITS);
		uint64_t state = vm_get(vm, thread, entries->thread_state);
		bool in_vm = state == entries->thread_in_vm.value;
		bool running = in_vm || state == entries->thread_in_java.value;
		struct tlab tlab;
		if (read_tlab(vm, thread, &tlab))
			VECTOR_PUSH(&map->buffers,
				    { tlab.start, tlab.top, tlab.end, ITEM_TLAB, id, running });
		else if (!map->allocating && !vm_has(vm, VM_IN_COLLECTION))
			map->allocating = awaits_allocation(map, vm, thread);
		map->allocating |= in_vm && thread != crashed;
	}
}

/* Spaces and buffers both begin with their start. */
static int compare_starts(const void *left, const void *right)
{
	return COMPARE(load_u64(left), load_u64(right));
}

static void drop_overlapping_spaces(struct heap_map *map)
{
	size_t kept = 0;
	VECTOR_FOR_EACH(space, &map->spaces) {
		if (kept && space->record.start < map->spaces.items[kept - 1].record.end)
			map->damaged_spaces++;
		else
			map->spaces.items[kept++] = *space;
	}
	map->spaces.count = kept;
}

void heap_map_read(struct heap_map *map, struct vm *vm)
{
	vm->collector->add_spaces(vm, map);
	VECTOR_SORT(&map->spaces, compare_starts);
	drop_overlapping_spaces(map);
	add_tlabs(map, vm);
	VECTOR_SORT(&map->buffers, compare_starts);
	vm->model->failed |= map->spaces.failed || map->buffers.failed;
}
