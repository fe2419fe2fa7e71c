#include "hotspot/gc/heap_map.h"

#include "hotspot/gc/collector.h"
#include "hotspot/stack/threads.h"

#define VM_FRAME_WORDS 512

struct heap_space *heap_map_add(struct heap_map *map, struct vm *vm, const char *name,
				unsigned traits, uint64_t start, uint64_t top, uint64_t end)
{
	const struct vm_record *facts = &vm->model->vm;
	bool damaged = start < facts->heap_start || start > top || top > end ||
		       end > facts->heap_end || (start | top) % HEAP_WORD;
	map->damaged_spaces += damaged;
	if (damaged || start == end)
		return NULL;
	return VECTOR_PUSH(&map->spaces,
			   { .record = { start, top, end, model_string(vm->model, name), 0 },
			     .traits = traits });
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

void heap_map_free(struct heap_map *map)
{
	vector_free(&map->spaces);
	vector_free(&map->buffers);
	vector_free(&map->arrays);
	vector_free(&map->claims);
}

uint64_t heap_map_bytes(const struct heap_map *map)
{
	uint64_t bytes = 0;
	VECTOR_FOR_EACH(space, &map->spaces)
		bytes += space->record.top - space->record.start;
	return bytes;
}

void heap_map_drop_marks(struct heap_map *map)
{
	VECTOR_FOR_EACH(space, &map->spaces) {
		space->unmarked_until = MAX(space->unmarked_until, space->marked_until);
		space->marked_until = 0;
	}
}

const struct heap_space *heap_map_space(const struct heap_map *map, uint64_t address)
{
	size_t next = VECTOR_FIRST_ABOVE(&map->spaces, record.start, address);
	const struct heap_space *space = next ? &map->spaces.items[next - 1] : NULL;
	return space && address < space->record.top ? space : NULL;
}

size_t heap_map_buffer_from(const struct heap_map *map, uint64_t address)
{
	return address ? VECTOR_FIRST_ABOVE(&map->buffers, start, address - 1) : 0;
}
