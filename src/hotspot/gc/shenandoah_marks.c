#include "hotspot/gc/shenandoah_marks.h"

#include "hotspot/gc/liveness.h"
#include "hotspot/vm/counters.h"
#include "hotspot/vm/flags.h"

/* An object has one bit for being strongly reachable, and one for being reached by a finalizer. */
#define BITS_PER_OBJECT 2

/* Flags that threads share have a cache line of padding before them. */
#define FLAG_PADDING 64

/* The vtables of libjvm lie within this distance of its variables. */
#define VTABLE_REACH (16 * MIB)

enum generation_type {
	GENERATION_ONLY = 0,
	GENERATION_GLOBAL = 1,
	GENERATION_YOUNG = 2,
	GENERATION_OLD = 3
};

/* Up to JDK 23, the flag that says that marking is complete follows this structure. */
struct marking_context {
	uint32_t shift;
	uint64_t heap_start;
	uint64_t heap_words;
	uint64_t bits;
	uint64_t bit_count;
	uint64_t bitmap_tops;
	uint64_t mark_starts; /* by region: its top when marking began */
	uint64_t biased_mark_starts;
};

/* From JDK 24, the flag that says that marking is complete follows this structure. */
struct generation {
	uint64_t vtable;
	uint32_t type;
	uint64_t task_queues;
};

static bool read_context(const struct vm *vm, uint64_t address, struct marking_context *context)
{
	const struct vm_record *facts = &vm->model->vm;
	uint64_t grain = vm_static(vm, vm->entries.shenandoah_grain);
	return grain && memory_was_written(vm->memory, address) &&
	       memory_read(vm->memory, address, context, sizeof(*context)) &&
	       context->heap_start == facts->heap_start &&
	       context->heap_words * HEAP_WORD == facts->heap_end - facts->heap_start &&
	       context->shift < 8 && HEAP_WORD << context->shift == facts->alignment &&
	       context->bit_count == context->heap_words * BITS_PER_OBJECT >> context->shift &&
	       context->mark_starts - context->biased_mark_starts ==
		       facts->heap_start / grain * POINTER_SIZE;
}

static uint64_t find_context(const struct vm *vm, struct marking_context *context)
{
	uint64_t heap = vm_static(vm, vm->entries.heap);
	uint64_t size = MIN(vm->entries.shenandoah_heap_size.value, MAX_HEAP_OBJECT_SIZE);
	for (uint64_t i = 0; i < size / POINTER_SIZE; i++)
		if (read_context(vm, vm_pointer_at(vm, heap, i), context))
			return vm_pointer_at(vm, heap, i);
	return 0;
}

static bool flag_is_set(const struct vm *vm, uint64_t flag)
{
	return memory_unsigned(vm->memory, flag + FLAG_PADDING, 1) == 1;
}

static bool is_vtable(const struct vm *vm, uint64_t address)
{
	uint64_t variable = vm->entries.heap.value;
	return MAX(address, variable) - MIN(address, variable) < VTABLE_REACH;
}

/* A generation has a set of queues, whose vtable is followed by their number: one for a worker. */
static bool is_generation(const struct vm *vm, uint64_t address, enum generation_type type)
{
	struct generation generation;
	uint64_t workers = MAX(vm_flag(vm, "ParallelGCThreads"), vm_flag(vm, "ConcGCThreads"));
	return memory_read(vm->memory, address, &generation, sizeof(generation)) &&
	       generation.type == type && is_vtable(vm, generation.vtable) &&
	       is_vtable(vm, memory_u64(vm->memory, generation.task_queues)) &&
	       memory_unsigned(vm->memory, generation.task_queues + POINTER_SIZE, 4) == workers;
}

/* The heap object points to each generation, but from JDK 26 no table says where. */
static bool generation_is_marked(const struct vm *vm, enum generation_type type)
{
	uint64_t heap = vm_static(vm, vm->entries.heap);
	uint64_t size = MIN(vm->entries.shenandoah_heap_size.value, MAX_HEAP_OBJECT_SIZE);
	for (uint64_t i = 0; i < size / POINTER_SIZE; i++)
		if (is_generation(vm, vm_pointer_at(vm, heap, i), type))
			return flag_is_set(vm,
					   vm_pointer_at(vm, heap, i) + sizeof(struct generation));
	return false;
}

/* Some vendors have brought generations to older releases. */
static bool has_generations(const struct vm *vm)
{
	return vm->release.shenandoah_has_generations || vm->entries.shenandoah_generation.present;
}

static bool heap_is_marked(const struct vm *vm, uint64_t context)
{
	if (!has_generations(vm))
		return flag_is_set(vm, context + sizeof(struct marking_context));
	return generation_is_marked(vm, GENERATION_ONLY) ||
	       generation_is_marked(vm, GENERATION_GLOBAL);
}

/* Marks with no live object at all have been cleared, whatever the flag says. */
static void bound_spaces(struct vm *vm, struct heap_map *map, uint64_t mark_starts,
			 const char *name)
{
	string_id wanted = model_string(vm->model, name);
	bool any_live = false;
	VECTOR_FOR_EACH(space, &map->spaces) {
		uint64_t bound = vm_pointer_at(vm, mark_starts, space->handle);
		if (space->record.name != wanted || bound <= space->record.start ||
		    bound > space->record.top)
			continue;
		space->marked_until = bound;
		any_live = any_live || next_in_mark_bitmap(vm, space, space->record.start) < bound;
	}
	VECTOR_FOR_EACH(space, &map->spaces)
		if (!any_live && space->record.name == wanted)
			space->marked_until = 0;
}

void shenandoah_use_marks(struct vm *vm, struct heap_map *map)
{
	if (!may_have_unloaded_classes(vm))
		return;
	struct marking_context context = { 0 };
	uint64_t address = find_context(vm, &context);
	bool whole = address && heap_is_marked(vm, address);
	bool generations = address && has_generations(vm);
	bool young = generations && generation_is_marked(vm, GENERATION_YOUNG);
	vm->mark_bitmap = address ? context.bits : 0;
	vm->mark_shift = __builtin_ctz(BITS_PER_OBJECT);
	if (whole)
		bound_spaces(vm, map, context.mark_starts, "heap");
	if (young)
		bound_spaces(vm, map, context.mark_starts, "young");
	/* Dead old objects have become fillers by the time that their marks are cleared. */
	if (generations && generation_is_marked(vm, GENERATION_OLD))
		bound_spaces(vm, map, context.mark_starts, "old");

	string_id heap_name = model_string(vm->model, "heap");
	string_id young_name = model_string(vm->model, "young");
	VECTOR_FOR_EACH(space, &map->spaces) {
		const struct space_record *record = &space->record;
		if (!address)
			space->unmarked_until = record->top;
		else if (!space->marked_until &&
			 (record->name == heap_name || record->name == young_name))
			space->unmarked_until = MIN(
				vm_pointer_at(vm, context.mark_starts, space->handle), record->top);
	}
}
