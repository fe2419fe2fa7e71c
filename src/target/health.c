#include "target/health.h"

#include "hotspot/gc/collector.h"
#include "hotspot/gc/read_map.h"
#include "hotspot/heap/moves.h"
#include "hotspot/vm/header.h"
#include "target/handle.h"

/* In every release, the identity hash ends below this bit of the mark word. */
#define PLAIN_MARK_BITS 42

struct health_details {
	const struct vm *vm;
	struct heap_map map;
	struct id_map thread_words; /* as keys: the threads' words that point into the heap */
};

/* Open buffers for copies prove a young collection. Other pauses may be compacting. */
static bool whole_heap_in_flux(struct vm *vm, struct heap_map *map)
{
	VECTOR_FOR_EACH(space, &map->spaces)
		if (space->traits & SPACE_LINKED_MARKS)
			return true;
	if (!vm_has(vm, VM_IN_COLLECTION))
		return false;
	enum capability collector = vm->collector->capability;
	if (collector == CAP_G1 || collector == CAP_PARALLEL)
		find_moves(vm, map);
	return !map->copying;
}

static void collect_words(struct health_details *details, struct range area)
{
	const struct vm *vm = details->vm;
	struct range heap = { vm->model->vm.heap_start, vm->model->vm.heap_end };
	for (struct span span; area.start < area.end; area.start += span.size) {
		span = vm->memory->view_written(vm->memory, area.start);
		span.size = MIN(span.size, area.end - area.start);
		for (uint64_t at = 0; span.bytes && at + POINTER_SIZE <= span.size;
		     at += POINTER_SIZE)
			if (range_contains(heap, load_u64(span.bytes + at)))
				id_map_visit(&details->thread_words, load_u64(span.bytes + at));
	}
}

/*
 * A mark word is zero under a lightweight lock, whose owner lists the object in its JavaThread. It
 * is also zero while a running thread, which has the object on its stack, makes a monitor for it.
 */
static void find_lockable_objects(struct health_details *details)
{
	bool threads_running = details->map.allocating;
	VECTOR_FOR_EACH(buffer, &details->map.buffers)
		threads_running |= buffer->running;
	VECTOR_FOR_EACH(region, &details->vm->model->regions)
		if (region->type == REGION_JAVA_THREAD ||
		    (region->type == REGION_STACK && threads_running))
			collect_words(details, (struct range){ region->start, region->end });
}

static enum heap_condition read_condition(struct vm *vm, struct health_details *details)
{
	/* The heap walk has read the same map, so this adds nothing to the index's tables. */
	heap_map_read(&details->map, vm);
	if (whole_heap_in_flux(vm, &details->map))
		return HEAP_IN_FLUX;
	find_lockable_objects(details);
	if (vm_has(vm, VM_IN_COLLECTION))
		return HEAP_EMPTYING_EDEN;
	VECTOR_FOR_EACH(space, &details->map.spaces)
		if (space->traits & SPACE_EVACUATING)
			return HEAP_EVACUATING;
	return HEAP_AT_REST;
}

static enum stale_references stale_references_of(enum capability collector)
{
	if (collector == CAP_SERIAL || collector == CAP_PARALLEL || collector == CAP_EPSILON)
		return STALE_NEVER;
	return collector == CAP_Z ? STALE_ANY : STALE_IN_HEAP;
}

struct error *health_read(const struct target *target, struct health *health)
{
	struct vm *vm = target->vm;
	health->condition = vm ? HEAP_UNREAD : HEAP_WITHOUT_VM;
	if (!vm)
		return NULL;
	struct health_details *details = health->details = calloc(1, sizeof(*details));
	if (!details)
		return error_out_of_memory();
	details->vm = vm;
	if (!index_epoch(target->index, LAST_EPOCH)->space_count)
		return NULL;
	health->condition = read_condition(vm, details);
	health->stale_references = stale_references_of(vm->collector->capability);
	health->allocating = details->map.allocating;
	health->lacks_spaces = details->map.damaged_spaces;
	health->lacks_metadata = vm->unreadable_classes || vm->lost_threads;
	bool failed = details->thread_words.failed || vm->model->failed || vm->class_ids.failed;
	return failed ? error_out_of_memory() : NULL;
}

void health_free(struct health *health)
{
	if (!health->details)
		return;
	heap_map_free(&health->details->map);
	id_map_free(&health->details->thread_words);
	free(health->details);
}

uint64_t health_blob_name(const struct health *health, uint64_t blob)
{
	const struct vm *vm = health->details->vm;
	return vm_get(vm, blob, vm->entries.blob_name);
}

/* Generational ZGC clears a large array in steps, and marks it so that the collector keeps off. */
static bool is_being_cleared(const struct vm *vm, uint64_t mark)
{
	return vm->collector->capability == CAP_Z && (uint32_t)mark == MARK_FORWARDED;
}

/* A pointer in a mark is not followed, since the monitor or thread that it names may be gone. */
const char *health_mark_fault(const struct health *health, uint64_t object, uint64_t mark)
{
	const struct vm *vm = health->details->vm;
	if (mark_is_forwarded(mark)) {
		bool is_explained = health->condition != HEAP_AT_REST ||
				    vm->collector->capability == CAP_SHENANDOAH ||
				    is_being_cleared(vm, mark);
		return is_explained ? NULL
				    : "the mark word says forwarded, but no collection is running";
	}
	if (!mark)
		return id_map_get(&health->details->thread_words, object) == NO_ID
			       ? "the mark word is zero"
			       : NULL;
	if (!(mark >> PLAIN_MARK_BITS) || vm_has(vm, VM_COMPACT_HEADERS))
		return NULL;
	bool is_pointer = (mark & MARK_LOCK_MASK) != MARK_UNLOCKED ||
			  (mark & MARK_BIASED_MASK) == MARK_BIASED;
	return is_pointer && mark < arch_address_limit(vm->arch) ? NULL
								 : "the mark word is not valid";
}

bool health_is_in_eden(const struct health *health, uint64_t address)
{
	const struct heap_space *space = heap_map_space(&health->details->map, address);
	return space && !strcmp(model_text(health->details->vm->model, space->record.name), "eden");
}

bool health_may_be_half_built(const struct health *health, uint64_t address)
{
	const struct heap_map *map = &health->details->map;
	if (health->condition == HEAP_EMPTYING_EDEN)
		return false;
	/*
	 * Shenandoah may block a thread just after giving it a piece of a region, which is still
	 * full of the old copies of objects.
	 */
	if (health->condition == HEAP_EVACUATING ||
	    health->details->vm->collector->capability == CAP_SHENANDOAH)
		return true;
	const struct heap_buffer *buffer = heap_map_buffer(map, address);
	if (buffer && address < buffer->top)
		return buffer->running;
	const struct heap_space *space = heap_map_space(map, address);
	return map->allocating && space && space->traits & SPACE_ALLOCATING;
}

bool health_excuses_header(const struct health *health, uint64_t address)
{
	const struct vm *vm = health->details->vm;
	uint64_t mark = memory_u64(vm->memory, address);
	if (health->condition == HEAP_EMPTYING_EDEN)
		return mark_replaces_class(vm, mark);
	return is_being_cleared(vm, mark) || health_may_be_half_built(health, address);
}

uint32_t health_header_class(const struct health *health, uint64_t address)
{
	const struct vm *vm = health->details->vm;
	struct header_format format = header_format_of(vm);
	uint8_t header[HEADER_BYTES] = { 0 };
	memory_read(vm->memory, address, header, format.length_offset);
	return id_map_get(&vm->class_ids,
			  klass_of_bits(&format, header_class_bits(&format, header)));
}
