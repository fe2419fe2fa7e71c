#include "hotspot/heap/moves.h"

#include "base/cleanup.h"
#include "hotspot/gc/collector.h"

#define BUFFER_WORDS 5

/* Each of the collector's workers claims one object at a time. */
#define MAX_CLAIMS 1024

/* A PLAB is a collector's buffer for copies: its size in words, bottom, top, end and hard end. */
static bool match_plab(const struct vm *vm, const uint64_t words[BUFFER_WORDS],
		       struct heap_buffer *buffer)
{
	(void)vm;
	*buffer = (struct heap_buffer){ .start = words[1], .top = words[2], .end = words[4] };
	return words[1] <= words[2] && words[2] <= words[3] && words[3] <= words[4] &&
	       words[1] < words[4] && words[4] - words[1] == words[0] * HEAP_WORD;
}

static void scan_for_buffers(const struct vm *vm, struct heap_map *map, struct span span)
{
	const struct vm_record *facts = &vm->model->vm;
	uint64_t heap_start = facts->heap_start, heap_size = facts->heap_end - heap_start;
	uint64_t words[BUFFER_WORDS];
	for (uint64_t at = 0; at + sizeof(words) <= span.size; at += POINTER_SIZE) {
		if (LIKELY(load_u64(span.bytes + at + POINTER_SIZE) - heap_start >= heap_size))
			continue;
		memcpy(words, span.bytes + at, sizeof(words));
		struct heap_buffer buffer;
		if (!(vm->collector->match_copy_buffer ?: match_plab)(vm, words, &buffer))
			continue;
		const struct heap_space *space = heap_map_space(map, buffer.start);
		if (space && buffer.end <= space->record.top &&
		    (buffer.start | buffer.top | buffer.end) % HEAP_WORD == 0)
			VECTOR_PUSH(&map->buffers,
				    { buffer.start, buffer.top, buffer.end, ITEM_FREE, 0, true });
	}
}

/* No table leads to the workers' buffers, but their bounds make a pattern that nothing else has. */
static void find_copy_buffers(const struct vm *vm, struct heap_map *map)
{
	struct range heap = vm_heap(vm);
	uint64_t limit = arch_address_limit(vm->arch);
	size_t tlabs = map->buffers.count;
	for (uint64_t address = 0; address < limit;) {
		if (range_contains(heap, address)) {
			address = heap.end;
			continue;
		}
		struct span span = vm->memory->view_written(vm->memory, address);
		span.size = MIN(span.size, (address < heap.start ? heap.start : limit) - address);
		if (span.bytes)
			scan_for_buffers(vm, map, span);
		address += span.size;
	}
	map->copying = map->buffers.count > tlabs;
}

static bool holds_objects(const struct heap_map *map, uint64_t address)
{
	const struct heap_buffer *buffer = heap_map_buffer(map, address);
	return heap_map_space(map, address) &&
	       !(buffer && address >= buffer->top && address < buffer->end);
}

static bool is_reference_array(const struct vm *vm, uint64_t shape)
{
	pthread_mutex_lock((pthread_mutex_t *)&vm->lock);
	const struct class_record *class = &vm->model->classes.items[shape_class(shape)];
	bool is_array = class->element_size == vm->oop_size;
	pthread_mutex_unlock((pthread_mutex_t *)&vm->lock);
	return is_array;
}

/*
 * Whether a finished header at `target` is that of a copy of the source. While a collector scans a
 * long array, it keeps its position in the length of one of the two, so the longer is the truth.
 */
static bool probe_copy(struct probe *probe, const struct heap_map *map, uint64_t target,
		       const struct probed_object *source, struct probed_object *copy)
{
	if (!holds_objects(map, target) || !probe_object(probe, target, UINT64_MAX, copy))
		return false;
	/* A full collection copies the forwarding mark with the object, and resets it later. */
	bool just_slid = source && !map->copying && copy->mark == source->mark;
	if (mark_is_forwarded(copy->mark) && !just_slid &&
	    !(heap_map_space(map, target)->traits & SPACE_LINKED_MARKS))
		return false;
	if (!source)
		return true;
	if (!shape_is_object(copy->shape) || shape_class(copy->shape) != shape_class(source->shape))
		return false;
	return copy->size == source->size ||
	       (map->copying && is_reference_array(probe->vm, copy->shape));
}

/* Where a full collection will slide the object to, or 0 if it has only been marked. */
static uint64_t sliding_target(const struct vm *vm, uint64_t mark)
{
	if (!vm->release.full_forwarding_is_relative)
		return mark_pointer(mark);
	if (vm_has(vm, VM_COMPACT_HEADERS))
		mark &= (UINT64_C(1) << vm->entries.mark_klass_shift.value) - 1;
	uint64_t words = mark >> 2;
	return words ? vm->model->vm.heap_start + words * HEAP_WORD : 0;
}

static bool probe_forwarded(struct probe *probe, const struct heap_map *map, struct range range,
			    uint64_t target, bool has_class, struct moved_object *found)
{
	struct probed_object copy;
	if (target == range.start ||
	    !probe_copy(probe, map, target, has_class ? &found->object : NULL, &copy))
		return false;
	if (!has_class || copy.size > found->object.size)
		found->object = copy;
	found->copy = target;
	return true;
}

bool probe_moving_object(struct probe *probe, const struct heap_map *map,
			 const struct heap_space *space, struct range range,
			 struct moved_object *found)
{
	const struct vm *vm = probe->vm;
	const uint8_t *header = probe_header(probe, range.start);
	uint64_t mark = header ? load_u64(header) : 0;
	*found = (struct moved_object){ 0 };
	if (mark_replaces_class(vm, mark))
		return probe_forwarded(probe, map, range, mark_pointer(mark), false, found) &&
		       found->object.size <= range.end - range.start;
	if (!probe_object(probe, range.start, range.end, &found->object))
		return false;
	VECTOR_FOR_EACH(array, &map->arrays)
		if (array->copy == range.start)
			found->object = (struct probed_object){ mark, array->shape, array->size };

	if (space->traits & SPACE_LINKED_MARKS)
		return found->object.size <= range.end - range.start;
	if (vm->collector->forwardee) {
		if (space->traits & SPACE_EVACUATING)
			found->copy = vm->collector->forwardee(vm, space, range.start);
	} else if (mark && mark == vm->collector->claimed_mark) {
		found->unsettled = true;
		VECTOR_FOR_EACH(claim, &map->claims) {
			if (claim->source == range.start) {
				found->copy = claim->copy;
				found->unsettled = false;
			}
		}
	} else if (mark_is_forwarded(mark) &&
		   !probe_forwarded(probe, map, range, mark_pointer(mark), true, found) &&
		   !map->copying) {
		uint64_t target = sliding_target(vm, mark);
		probe_forwarded(probe, map, range, target, true, found);
		found->sliding = target && target != range.start && heap_map_space(map, target);
	} else if (found->copy && !map->copying) {
		found->sliding = found->copy < range.start && found->copy >= space->record.start;
	}
	return found->object.size <= range.end - range.start;
}

struct forwarding_scan {
	struct heap_map *map;
	struct probe probe;
	uint64_t *committed;    /* per buffer: the end of its last copy that a source points to */
	struct id_map promoted; /* the promoted copies that a source points to */
	bool compacting;        /* objects move within a space, not into buffers */
};

static void note_forwarding(struct forwarding_scan *scan, uint64_t source, uint64_t mark)
{
	struct heap_map *map = scan->map;
	struct probed_object original, copy;
	uint64_t target = mark_pointer(mark);
	bool has_class = !mark_replaces_class(scan->probe.vm, mark);
	if (target == source || !holds_objects(map, source) ||
	    (has_class && !probe_object(&scan->probe, source, UINT64_MAX, &original)) ||
	    !probe_copy(&scan->probe, map, target, has_class ? &original : NULL, &copy))
		return;
	if (has_class && original.size > copy.size) {
		VECTOR_PUSH(&map->arrays, { target, original.size, original.shape });
		copy.size = original.size;
	}
	if (heap_map_space(map, target)->traits & SPACE_LINKED_MARKS)
		id_map_visit(&scan->promoted, target);
	scan->compacting |= heap_map_space(map, target) == heap_map_space(map, source);
	const struct heap_buffer *buffer = heap_map_buffer(map, target);
	if (buffer && target < buffer->top) {
		uint64_t *committed = &scan->committed[buffer - map->buffers.items];
		*committed = MAX(*committed, target + copy.size);
	}
}

static void note_source(struct forwarding_scan *scan, uint64_t source, uint64_t mark)
{
	const struct vm *vm = scan->probe.vm;
	struct range heap = vm_heap(vm);
	struct probed_object object;
	if (range_contains(heap, mark) && mark % HEAP_WORD == MARK_FORWARDED)
		note_forwarding(scan, source, mark);
	else if (mark == vm->collector->claimed_mark && scan->map->claims.count < MAX_CLAIMS &&
		 probe_object(&scan->probe, source, heap.end, &object))
		VECTOR_PUSH(&scan->map->claims, { source, object.size, 0 });
}

static bool is_copy_of(const struct vm *vm, const struct claim *claim, uint64_t copy)
{
	for (uint64_t at = HEAP_WORD; at < claim->size; at += HEAP_WORD)
		if (!memory_readable(vm->memory, copy + at) ||
		    memory_u64(vm->memory, copy + at) != memory_u64(vm->memory, claim->source + at))
			return false;
	return true;
}

/*
 * Finds the copy of an object that ParNew has claimed but not yet forwarded. That copy is linked in
 * the list of promoted objects, no source points to it, and it equals the object after the mark.
 */
static void note_promoted(struct forwarding_scan *scan, uint64_t copy, uint64_t mark)
{
	(void)mark;
	VECTOR_FOR_EACH(claim, &scan->map->claims)
		if (!claim->copy && is_copy_of(scan->probe.vm, claim, copy) &&
		    id_map_visit(&scan->promoted, copy))
			claim->copy = copy;
}

/* Searches a space for forwarding marks word by word, since array lengths cannot be trusted yet. */
static void scan_space(struct forwarding_scan *scan, const struct space_record *space,
		       void (*note)(struct forwarding_scan *scan, uint64_t address, uint64_t mark))
{
	const struct vm *vm = scan->probe.vm;
	for (uint64_t address = space->start; address < space->top;) {
		struct span span = memory_view(vm->memory, address);
		span.size = MIN(span.size, space->top - address);
		for (uint64_t at = 0; span.bytes && at + HEAP_WORD <= span.size; at += HEAP_WORD) {
			uint64_t word = load_u64(span.bytes + at);
			if (mark_is_forwarded(word))
				note(scan, address + at, word);
		}
		address += span.size;
	}
}

/* The last object in a buffer is no object yet if its source does not point to it. */
static void drop_unfinished_copy(struct probe *probe, struct heap_buffer *buffer,
				 uint64_t committed)
{
	struct probed_object last;
	committed = MAX(committed, buffer->start);
	if (committed < buffer->top && (!probe_object(probe, committed, buffer->top, &last) ||
					committed + last.size == buffer->top))
		buffer->top = committed;
}

static bool add_copy_targets(const struct vm *vm, struct heap_map *map)
{
	bool moving = false;
	VECTOR_FOR_EACH(space, &map->spaces) {
		const struct space_record *record = &space->record;
		moving |= space_is_moving(vm, space);
		if (vm_has(vm, VM_IN_COLLECTION) && (space->traits & SPACE_COPY_TARGET) &&
		    record->start < record->top)
			VECTOR_PUSH(&map->buffers, { record->start, record->top, record->top,
						     ITEM_FREE, 0, false });
	}
	return moving;
}

void find_moves(struct vm *vm, struct heap_map *map)
{
	if (vm->collector->forwardee || !add_copy_targets(vm, map))
		return;
	find_copy_buffers(vm, map);
	VECTOR_SORT(&map->buffers, compare_by_start);

	AUTO_FREE struct forwarding_scan *scan = calloc(1, sizeof(*scan));
	AUTO_FREE uint64_t *committed = calloc(map->buffers.count + 1, sizeof(*committed));
	if (!scan || !committed) {
		vm->model->failed = true;
		return;
	}
	scan->map = map;
	scan->committed = committed;
	probe_init(&scan->probe, vm);
	VECTOR_FOR_EACH(space, &map->spaces)
		if (space_is_moving(vm, space) && !(space->traits & SPACE_LINKED_MARKS))
			scan_space(scan, &space->record, note_source);
	VECTOR_FOR_EACH(space, &map->spaces)
		if (map->claims.count && (space->traits & SPACE_LINKED_MARKS))
			scan_space(scan, &space->record, note_promoted);
	vm->model->failed |= scan->promoted.failed;
	id_map_free(&scan->promoted);
	for (size_t i = 0; (map->copying || !scan->compacting) && i < map->buffers.count; i++) {
		struct heap_buffer *buffer = &map->buffers.items[i];
		if (buffer->kind == ITEM_FREE && (buffer->running || committed[i]))
			drop_unfinished_copy(&scan->probe, buffer, committed[i]);
	}
	if (vm_has(vm, VM_IN_COLLECTION) && vm->collector->find_compaction)
		vm->collector->find_compaction(vm, map);
}
