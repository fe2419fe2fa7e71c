/* Parallel: the same four spaces as Serial, in classes of its own. */
#include "hotspot/gc/collector.h"
#include "hotspot/vm/flags.h"

/* The most that a promotion buffer keeps back for a filler. */
#define MAX_FILLER_RESERVE 256

/* The compactor's table is static data of libjvm, which all lies within this distance. */
#define STATIC_DATA_REACH (4 * MIB)
#define MAX_SUMMARY_WORDS 8

static void add_space(struct vm *vm, struct heap_map *map, const char *name, unsigned traits,
		      uint64_t space)
{
	const struct vm_entries *entries = &vm->entries;
	heap_map_add(map, vm, name, traits, vm_get(vm, space, entries->parallel_bottom),
		     vm_get(vm, space, entries->parallel_top),
		     vm_get(vm, space, entries->parallel_end));
}

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t heap = vm_static(vm, entries->heap);
	uint64_t young = vm_get(vm, heap, entries->parallel_young);
	uint64_t old = vm_get(vm, heap, entries->parallel_old);
	add_space(vm, map, "eden", SPACE_ALLOCATING, vm_get(vm, young, entries->parallel_eden));
	add_space(vm, map, "survivor", 0, vm_get(vm, young, entries->parallel_from));
	add_space(vm, map, "survivor", 0, vm_get(vm, young, entries->parallel_to));
	add_space(vm, map, "old", 0, vm_get(vm, old, entries->parallel_tenured));
}

/* A promotion buffer: top, bottom, end, and a state that is 0 while it is open. */
static bool match_copy_buffer(const struct vm *vm, const uint64_t words[5],
			      struct heap_buffer *buffer)
{
	static const char *const size_flags[] = { "YoungPLABSize", "OldPLABSize" };
	uint64_t top = words[0], bottom = words[1], end = words[2];
	if (top < bottom || top > end || (uint32_t)words[3])
		return false;
	for (size_t i = 0; i < COUNT_OF(size_flags); i++) {
		*buffer = (struct heap_buffer){ .start = bottom,
						.top = top,
						.end = bottom +
						       vm_flag(vm, size_flags[i]) * HEAP_WORD };
		if (buffer->end > end && buffer->end - end <= MAX_FILLER_RESERVE)
			return true;
	}
	return false;
}

/* The compactor's table of regions. An entry starts with its objects' destination, if known. */
struct summary {
	uint64_t heap_start;
	uint64_t space;
	uint64_t reserved_bytes;
	uint64_t entries;
	uint64_t count;
};

/* The count of full collections follows that of all. It rises before a collection makes its plan.
 */
static bool never_compacted(const struct vm *vm)
{
	struct vm_entry all = vm->entries.heap_collections;
	uint32_t full;
	return all.present &&
	       memory_read(vm->memory, vm_static(vm, vm->entries.heap) + all.value + all.width,
			   &full, sizeof(full)) &&
	       !full;
}

/* The kernel leaves the entries out of a core for as long as none was ever written. */
static bool find_summary(const struct vm *vm, struct summary *summary)
{
	const struct vm_record *facts = &vm->model->vm;
	uint64_t heap_size = facts->heap_end - facts->heap_start;
	uint64_t near = vm->entries.heap.value;
	struct range data = { near - STATIC_DATA_REACH, near + STATIC_DATA_REACH };
	for (; (data.start = memory_find_u64(vm->memory, data, facts->heap_start));
	     data.start += POINTER_SIZE)
		if (memory_read(vm->memory, data.start, summary, sizeof(*summary)) &&
		    summary->count && summary->count < heap_size / KIB &&
		    heap_size % summary->count == 0 && powerof2(heap_size / summary->count) &&
		    summary->reserved_bytes > summary->count &&
		    memory_readable(vm->memory, summary->space) &&
		    (memory_readable(vm->memory, summary->entries) || never_compacted(vm)))
			return true;
	return false;
}

/* The regions at the bottom that are full, and so stay where they are. */
static uint64_t dense_prefix_end(const struct vm *vm, const struct summary *summary)
{
	uint64_t region_size = (vm->model->vm.heap_end - summary->heap_start) / summary->count;
	struct range second = { summary->entries,
				summary->entries + MAX_SUMMARY_WORDS * POINTER_SIZE };
	uint64_t found = memory_find_u64(vm->memory, second, summary->heap_start + region_size);
	uint64_t stride = found - summary->entries, full = 0;
	while (found && full + 1 < summary->count &&
	       memory_u64(vm->memory, summary->entries + (full + 1) * stride) ==
		       summary->heap_start + (full + 1) * region_size)
		full++;
	return summary->heap_start + full * region_size;
}

/* Parallel leaves no mark on an object that it has moved, so only its plan of regions can tell. */
static void find_compaction(struct vm *vm, struct heap_map *map)
{
	uint64_t moving_from = vm->model->vm.heap_start;
	struct summary summary;
	if (find_summary(vm, &summary)) {
		uint64_t size = MIN(summary.reserved_bytes,
				    summary.count * MAX_SUMMARY_WORDS * POINTER_SIZE);
		struct range entries = { summary.entries, summary.entries + size };
		if (!memory_find_u64(vm->memory, entries, summary.heap_start))
			return;
		moving_from = dense_prefix_end(vm, &summary);
	} else if (map->copying) {
		return;
	}
	/* Half-overwritten objects may have looked like forwarded ones. */
	map->copying = false;
	VECTOR_FOR_EACH(space, &map->spaces)
		space->moving_from = moving_from;
	model_note(vm->model, NOTE_PARTIAL, PART_HEAP,
		   "a full collection was compacting the heap; objects that may have moved are "
		   "approximate and not counted");
}

const struct collector parallel_collector = {
	.name = "Parallel",
	.flag = "UseParallelGC",
	.capability = CAP_PARALLEL,
	.has_card_table = true,
	.frees_only_in_pauses = true,
	.add_spaces = add_spaces,
	.match_copy_buffer = match_copy_buffer,
	.find_compaction = find_compaction,
};
