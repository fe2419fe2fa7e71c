#include "hotspot/gc/read_map.h"

#include "hotspot/gc/collector.h"

#define VM_FRAME_WORDS 512

static uint64_t tlab_reserve(const struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	const struct vm_record *facts = &vm->model->vm;
	uint64_t filler = align_up(facts->header_size + sizeof(uint32_t), facts->alignment);
	/* A VM that fills small gaps with plain objects reserves no room for a filler array. */
	if (vm->release.fills_tlabs_with_objects)
		filler = facts->alignment >= 2 * HEAP_WORD ? 0 : 2 * HEAP_WORD;
	if (entries->lab_alignment_reserve.present)
		filler = vm_static(vm, entries->lab_alignment_reserve) * HEAP_WORD;
	uint64_t prefetch = vm_static(vm, entries->tlab_prefetch_reserve) * HEAP_WORD;
	return align_up(MAX(filler, prefetch), facts->alignment);
}

bool read_tlab(const struct vm *vm, uint64_t thread, struct heap_buffer *tlab)
{
	const struct vm_entries *entries = &vm->entries;
	if (entries->missing[CAP_TLABS])
		return false;
	uint64_t buffer = thread + entries->thread_tlab.value;
	tlab->start = vm_get(vm, buffer, entries->tlab_start);
	tlab->top = vm_get(vm, buffer, entries->tlab_top);
	uint64_t end = vm_get(vm, buffer, entries->tlab_end);
	if (vm->release.tlab_has_allocation_end)
		end = MAX(end, vm_pointer_at(vm, buffer + entries->tlab_end.value, 1));
	if (vm->collector && vm->collector->main_view) {
		tlab->start = vm->collector->main_view(vm, tlab->start);
		tlab->top = vm->collector->main_view(vm, tlab->top);
		end = vm->collector->main_view(vm, end);
	}
	tlab->end = end + tlab_reserve(vm);
	return tlab->start && tlab->start <= tlab->top && tlab->top <= end && end <= tlab->end &&
	       (tlab->start | tlab->top | tlab->end) % HEAP_WORD == 0;
}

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
		struct heap_buffer tlab = { .kind = ITEM_TLAB, .detail = id, .running = running };
		if (read_tlab(vm, thread, &tlab))
			VECTOR_PUSH(&map->buffers, tlab);
		else if (!map->allocating && !vm_has(vm, VM_IN_COLLECTION))
			map->allocating = awaits_allocation(map, vm, thread);
		map->allocating |= in_vm && thread != crashed;
	}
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
	VECTOR_SORT(&map->spaces, compare_by_start);
	drop_overlapping_spaces(map);
	add_tlabs(map, vm);
	VECTOR_SORT(&map->buffers, compare_by_start);
	vm->model->failed |= map->spaces.failed || map->buffers.failed;
}
