/* Shenandoah: equal regions, some of which are evacuated while the program runs. */
#include "base/cleanup.h"
#include "hotspot/gc/collector.h"
#include "hotspot/gc/liveness.h"
#include "hotspot/gc/probe.h"
#include "hotspot/gc/shenandoah_marks.h"
#include "hotspot/gc/spaces.h"
#include "hotspot/vm/flags.h"

#define MAX_REGIONS (1 << 22)
#define MAX_REGION_STRUCTURE_SIZE 128

enum affiliation {
	AFFILIATION_FREE,
	AFFILIATION_YOUNG,
	AFFILIATION_OLD
};

enum region_use {
	USE_UNKNOWN,
	USE_NONE,
	USE_REGULAR,
	USE_EVACUATING,
	USE_HUMONGOUS,
	USE_CONTINUES
};

static uint64_t region_at(const struct vm *vm, uint64_t index)
{
	uint64_t heap = vm_static(vm, vm->entries.heap);
	return vm_pointer_at(vm, vm_get(vm, heap, vm->entries.shenandoah_regions), index);
}

static enum region_use use_of(const struct vm *vm, uint64_t region)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t state = vm_get(vm, region, entries->shenandoah_state);
	if (!vm_get(vm, region, entries->shenandoah_bottom))
		return USE_UNKNOWN;
	if (state == entries->shenandoah_regular.value || state == entries->shenandoah_pinned.value)
		return USE_REGULAR;
	if (state == entries->shenandoah_cset.value ||
	    state == entries->shenandoah_pinned_cset.value)
		return USE_EVACUATING;
	if (state == entries->shenandoah_humongous.value ||
	    state == entries->shenandoah_pinned_humongous.value)
		return USE_HUMONGOUS;
	if (state == entries->shenandoah_continuation.value)
		return USE_CONTINUES;
	if (state == entries->shenandoah_uncommitted.value ||
	    state == entries->shenandoah_empty.value || state == entries->shenandoah_trash.value)
		return USE_NONE;
	return USE_UNKNOWN;
}

/* Finds the table that gives each region's generation in a byte. Gives 0 without generations. */
static uint64_t find_affiliations(const struct vm *vm)
{
	char mode[16];
	memory_string(vm->memory, vm_flag(vm, "ShenandoahGCMode"), mode, sizeof(mode));
	if (strcmp(mode, "generational") != 0)
		return 0;
	return vm_pointer_at(
		vm, vm_static(vm, vm->entries.heap) + vm->entries.shenandoah_regions.value, 1);
}

static const char *generation_name(const struct vm *vm, uint64_t affiliations, uint64_t index)
{
	uint64_t affiliation = affiliations ? memory_unsigned(vm->memory, affiliations + index, 1)
					    : AFFILIATION_FREE;
	if (affiliation == AFFILIATION_YOUNG)
		return "young";
	return affiliation == AFFILIATION_OLD ? "old" : "heap";
}

static void add_region(struct vm *vm, struct heap_map *map, uint64_t index, const char *name)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t region = region_at(vm, index);
	struct space_record bounds = { .start = vm_get(vm, region, entries->shenandoah_bottom),
				       .top = vm_get(vm, region, entries->shenandoah_top),
				       .end = vm_get(vm, region, entries->shenandoah_end) };
	unsigned traits = SPACE_ALLOCATING;
	switch (use_of(vm, region)) {
	case USE_UNKNOWN:
		map->damaged_spaces++;
		return;
	case USE_NONE:
		return;
	case USE_CONTINUES:
		continue_humongous(vm, map, bounds);
		return;
	case USE_HUMONGOUS:
		name = "humongous";
		traits |= SPACE_ONE_OBJECT;
		break;
	case USE_EVACUATING:
		traits = SPACE_EVACUATING;
		/* Any thread may be claiming room for copies. */
		map->allocating = true;
		break;
	case USE_REGULAR:
		break;
	}
	struct heap_space *space =
		heap_map_add(map, vm, name, traits, bounds.start, bounds.top, bounds.end);
	if (space)
		space->handle = index;
}

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	uint64_t count =
		vm_get(vm, vm_static(vm, vm->entries.heap), vm->entries.shenandoah_region_count);
	if (!count || count > MAX_REGIONS) {
		map->damaged_spaces++;
		return;
	}
	uint64_t affiliations = find_affiliations(vm);
	for (uint64_t i = 0; i < count; i++)
		add_region(vm, map, i, generation_name(vm, affiliations, i));
	shenandoah_use_marks(vm, map);
}

/* Outside the collection set, a forwarding is only a full collection's plan: no copy exists yet. */
static uint64_t current_copy(const struct vm *vm, uint64_t reference)
{
	const struct vm_record *facts = &vm->model->vm;
	uint64_t mark = memory_u64(vm->memory, reference);
	if (!mark_is_forwarded(mark) || !mark_pointer(mark))
		return reference;
	uint64_t grain = vm_static(vm, vm->entries.shenandoah_grain);
	bool evacuating =
		grain && use_of(vm, region_at(vm, (reference - facts->heap_start) / grain)) ==
				 USE_EVACUATING;
	return evacuating ? mark_pointer(mark) : reference;
}

static bool holds_forwarded_object(struct probe *probe, const struct space_record *space)
{
	for (uint64_t address = space->start; address < space->top;) {
		struct probed_object object;
		if (probe_object(probe, address, space->top, &object)) {
			if (mark_is_forwarded(object.mark))
				return true;
			address += object.size;
		} else {
			struct span span = memory_view(probe->vm->memory, address);
			address += span.bytes ? probe->alignment
					      : MIN(span.size, space->top - address);
		}
	}
	return false;
}

/* A full collection compacts with every TLAB retired, and with no collection set. */
static void find_compaction(struct vm *vm, struct heap_map *map)
{
	if (map->buffers.count)
		return;
	VECTOR_FOR_EACH(space, &map->spaces)
		if (space->traits & SPACE_EVACUATING)
			return;
	AUTO_FREE struct probe *probe = malloc(sizeof(*probe));
	if (!probe) {
		vm->model->failed = true;
		return;
	}
	probe_init(probe, vm);
	bool compacting = false;
	VECTOR_FOR_EACH(space, &map->spaces)
		compacting = compacting || holds_forwarded_object(probe, &space->record);
	/* A full collection clears the marks while its flag still calls them complete. */
	heap_map_drop_marks(map);
	VECTOR_FOR_EACH(space, &map->spaces)
		space->moving_from = compacting ? space->record.start : 0;
}

/* A region counts live words: the marked ones, and some or all of those allocated since. */
static bool is_live_count(const struct vm *vm, const struct heap_space *space, uint64_t offset)
{
	uint64_t bytes = memory_u64(vm->memory, region_at(vm, space->handle) + offset) * HEAP_WORD;
	/* The words of a humongous object are shared out among its regions. */
	return (space->traits & SPACE_ONE_OBJECT) ||
	       (bytes >= space->marked_bytes &&
		bytes <= space->marked_bytes + (space->record.top - space->marked_until));
}

static bool confirms_marks(const struct vm *vm, const struct heap_map *map)
{
	return has_matching_count(vm, map, MAX_REGION_STRUCTURE_SIZE, is_live_count);
}

/*
 * Two or three words after a memory manager's name is its count of collections. Four words later
 * is a pointer to the record of the last one, which starts with the same number.
 */
static uint32_t count_after_name(const struct vm *vm, uint64_t name)
{
	for (uint64_t i = 2; i <= 3; i++) {
		uint64_t count = vm_pointer_at(vm, name, i);
		if (count && memory_u64(vm->memory, vm_pointer_at(vm, name, i + 4)) == count)
			return count;
	}
	return 0;
}

/*
 * Shenandoah leaves the VM's common count of collections at 0, so the count is taken from its
 * memory manager. That omits a cycle under way, and a collection set proves that one is under way.
 */
static void count_cycles(struct vm *vm)
{
	uint64_t heap = vm_static(vm, vm->entries.heap);
	uint64_t size = MIN(vm->entries.shenandoah_heap_size.value, MAX_HEAP_OBJECT_SIZE);
	for (uint64_t slot = heap; slot < heap + size; slot += POINTER_SIZE) {
		char name[32];
		memory_string(vm->memory, memory_u64(vm->memory, slot), name, sizeof(name));
		if (!strcmp(name, "Shenandoah Cycles"))
			vm->model->vm.collections =
				MAX(vm->model->vm.collections, count_after_name(vm, slot));
	}
	uint64_t regions = MIN(vm_get(vm, heap, vm->entries.shenandoah_region_count), MAX_REGIONS);
	for (uint64_t i = 0; !vm->model->vm.collections && i < regions; i++)
		vm->model->vm.collections = use_of(vm, region_at(vm, i)) == USE_EVACUATING;
}

const struct collector shenandoah_collector = {
	.name = "Shenandoah",
	.flag = "UseShenandoahGC",
	.capability = CAP_SHENANDOAH,
	.open = count_cycles,
	.add_spaces = add_spaces,
	.current_object = current_copy,
	.next_live = next_in_mark_bitmap,
	.confirms_marks = confirms_marks,
	.find_compaction = find_compaction,
};
