#include "hotspot/gc/g1_marks.h"

#include "hotspot/gc/liveness.h"
#include "hotspot/vm/counters.h"

#define MAX_STRUCTURE_SIZE (4 * KIB)

/* G1's marking object holds both bitmaps, and the pointers to them, within this many bytes. */
#define MARKING_PREFIX 512

/* A bitmap object holds the range of the heap, and later the address and number of its bits. */
struct bitmap {
	uint64_t heap_start;
	uint64_t heap_words;
	uint32_t shift;
	uint64_t later[6];
};

/* Gives the address of the bits, or 0 if no bitmap object is there. */
static uint64_t read_bitmap(const struct vm *vm, uint64_t address)
{
	const struct vm_record *facts = &vm->model->vm;
	struct bitmap bitmap;
	if (!memory_was_written(vm->memory, address) ||
	    !memory_read(vm->memory, address, &bitmap, sizeof(bitmap)) ||
	    bitmap.heap_start != facts->heap_start ||
	    bitmap.heap_words * HEAP_WORD != facts->heap_end - facts->heap_start ||
	    bitmap.shift >= 8 || HEAP_WORD << bitmap.shift != facts->alignment)
		return 0;
	for (size_t i = 1; i < COUNT_OF(bitmap.later); i++)
		if (bitmap.later[i] == bitmap.heap_words >> bitmap.shift)
			return bitmap.later[i - 1];
	return 0;
}

/* Reads the bitmap object behind a pointer, skipping the vtable pointer that some releases have. */
static uint64_t bitmap_behind(const struct vm *vm, uint64_t pointer)
{
	uint64_t object = memory_u64(vm->memory, pointer);
	return read_bitmap(vm, object) ?: read_bitmap(vm, object + POINTER_SIZE);
}

/*
 * With two bitmaps, a pointer to the finished one is followed by one to the other. The second
 * bitmap ends with a pointer to itself, just before that pair, so the pair is the last in its run.
 */
static uint64_t bitmap_at(const struct vm *vm, uint64_t address)
{
	if (vm->release.g1_scrubs_dead_objects)
		return read_bitmap(vm, address);
	uint64_t finished = bitmap_behind(vm, address);
	uint64_t other = finished ? bitmap_behind(vm, address + POINTER_SIZE) : 0;
	return other && other != finished && !bitmap_behind(vm, address + 2 * POINTER_SIZE)
		       ? finished
		       : 0;
}

static uint64_t find_bitmap(const struct vm *vm)
{
	uint64_t heap = vm_static(vm, vm->entries.heap), bits = 0;
	uint64_t words = MIN(vm->entries.g1_heap_size.value, MAX_STRUCTURE_SIZE) / POINTER_SIZE;
	for (uint64_t i = 0; !bits && i < words; i++) {
		uint64_t marking = vm_pointer_at(vm, heap, i);
		uint64_t size = memory_was_written(vm->memory, marking) ? MARKING_PREFIX : 0;
		for (uint64_t at = 0; !bits && at < size; at += POINTER_SIZE)
			bits = bitmap_at(vm, marking + at);
	}
	return bits;
}

static bool is_bound_everywhere(const struct vm *vm, const struct heap_map *map, uint64_t offset)
{
	VECTOR_FOR_EACH(space, &map->spaces) {
		uint64_t bound = memory_u64(vm->memory, space->handle + offset);
		if (bound < space->record.start || bound > space->record.end)
			return false;
	}
	return true;
}

/*
 * A region ends with one or two addresses inside itself. With two bitmaps they are the tops at the
 * last and at the next marking; with one, the last is where the region becomes parsable.
 */
static uint64_t find_bound(const struct vm *vm, const struct heap_map *map, uint64_t tag_offset)
{
	uint64_t size = MIN(vm->entries.g1_region_size.value, MAX_STRUCTURE_SIZE);
	for (uint64_t offset = align_up(tag_offset, POINTER_SIZE); offset < size;
	     offset += POINTER_SIZE) {
		if (!is_bound_everywhere(vm, map, offset))
			continue;
		bool pair = is_bound_everywhere(vm, map, offset + POINTER_SIZE);
		if (vm->release.g1_scrubs_dead_objects)
			return pair ? offset + POINTER_SIZE : offset;
		if (pair)
			return offset;
	}
	return 0;
}

void g1_use_marks(struct vm *vm, struct heap_map *map, uint64_t tag_offset)
{
	if (!map->spaces.count ||
	    !(vm->release.g1_scrubs_dead_objects || may_have_unloaded_classes(vm)))
		return;
	vm->mark_bitmap = find_bitmap(vm);
	uint64_t offset = find_bound(vm, map, tag_offset);
	string_id old = model_string(vm->model, "old");
	VECTOR_FOR_EACH(space, &map->spaces) {
		if (space->record.name != old)
			continue;
		uint64_t bound =
			offset ? memory_u64(vm->memory, space->handle + offset) : space->record.top;
		if (offset && vm->mark_bitmap)
			space->marked_until = bound;
		else
			space->unmarked_until = bound;
	}
}

/*
 * With two bitmaps a region counts its marked bytes, but a full collection that leaves it alone
 * calls them all live. With one, it counts its garbage.
 */
static bool is_live_count(const struct vm *vm, const struct heap_space *space, uint64_t offset)
{
	uint64_t count = memory_u64(vm->memory, space->handle + offset);
	uint64_t covered = space->marked_until - space->record.start;
	if (vm->release.g1_scrubs_dead_objects)
		return count == covered - space->marked_bytes;
	return count == space->marked_bytes || count == covered;
}

bool g1_confirms_marks(const struct vm *vm, const struct heap_map *map)
{
	return has_matching_count(
		vm, map, MIN(vm->entries.g1_region_size.value, MAX_STRUCTURE_SIZE), is_live_count);
}

const uint8_t *g1_marks_of(const struct vm *vm, const struct heap_space *space)
{
	const uint64_t bytes_per_mark_byte = 8 * HEAP_WORD;
	uint64_t offset = space->record.start - vm->model->vm.heap_start;
	struct span marks = memory_view(vm->memory, vm->mark_bitmap + offset / bytes_per_mark_byte);
	bool fits =
		vm->model->vm.alignment == HEAP_WORD && offset % bytes_per_mark_byte == 0 &&
		marks.size >= howmany(space->record.top - space->record.start, bytes_per_mark_byte);
	return fits ? marks.bytes : NULL;
}
