#include "heap/verify_heap.h"

#include <stdatomic.h>

#include "base/parallel.h"
#include "heap/reach.h"
#include "hotspot/gc/collector.h"
#include "hotspot/vm/header.h"

/* The identity hash ends here in every release, and a process's addresses a little higher. */
#define PLAIN_MARK_BITS 42
#define ADDRESS_BITS 47

struct heap_check {
	const struct vm *vm;
	const struct heap_map *map;
	struct graph graph;
	bool evacuating;
	bool eden_only; /* a pause is copying its objects out, and writes nothing else there */
	bool leaves_stale_references; /* in dead objects */
	bool threads_running;
	struct id_map thread_words; /* as keys: those that point into the heap */
	atomic_size_t next_chunk;
	pthread_mutex_t lock; /* guards the result */
	struct verification *result;
};

struct worker {
	const struct heap_check *check;
	struct graph_reader reader;
	struct verification part;
	struct finding worst; /* of the object in hand; none without a reason */
};

static bool may_be_half_built(const struct heap_check *check, uint64_t address)
{
	const struct heap_map *map = check->map;
	if (check->eden_only)
		return false;
	/* A thread can be blocked while it holds a fresh piece of a region, full of old copies. */
	if (check->vm->collector->capability == CAP_SHENANDOAH)
		return true;
	const struct heap_space *space = heap_map_space(map, address);
	size_t next = heap_map_buffer_from(map, address + 1);
	if (next && address < map->buffers.items[next - 1].top && !check->evacuating)
		return map->buffers.items[next - 1].running;
	return check->evacuating || (map->allocating && space && space->traits & SPACE_ALLOCATING);
}

/*
 * The mark is 0 under a lightweight lock, whose owner lists the object, and while a stack lock
 * becomes a monitor.
 */
static bool may_be_locked(const struct heap_check *check, uint64_t object)
{
	return id_map_get(&check->thread_words, object) != NO_ID;
}

/* Generational ZGC clears a large array in steps, and keeps the collector off it by its mark. */
static bool is_being_cleared(const struct heap_check *check, uint64_t mark)
{
	return check->vm->collector->capability == CAP_Z && (uint32_t)mark == MARK_FORWARDED;
}

/* A pointer in a mark is not followed: a dead object's monitor or a bias's thread may be gone. */
static const char *mark_fault(const struct heap_check *check, uint64_t object, uint64_t mark)
{
	if (mark_is_forwarded(mark) && check->vm->collector->capability == CAP_SHENANDOAH)
		return NULL;
	if (is_being_cleared(check, mark))
		return NULL;
	if (mark_is_forwarded(mark))
		return "the mark word says forwarded, but no collection is running";
	if (!mark)
		return may_be_locked(check, object) ? NULL : "the mark word is zero";
	if (!(mark >> PLAIN_MARK_BITS) || vm_has(check->vm, VM_COMPACT_HEADERS))
		return NULL;
	bool is_pointer = (mark & MARK_LOCK_MASK) != MARK_UNLOCKED ||
			  (mark & MARK_BIASED_MASK) == MARK_BIASED;
	return is_pointer && !(mark >> ADDRESS_BITS) ? NULL : "the mark word is not valid";
}

static bool is_in_eden(const struct heap_check *check, uint64_t address)
{
	const struct heap_space *space = heap_map_space(check->map, address);
	return space && !strcmp(model_text(check->vm->model, space->record.name), "eden");
}

static const char *target_fault(struct worker *worker, uint64_t target)
{
	struct heap_item item;
	if (!graph_find(&worker->reader, target, &item)) {
		bool spaces_lost = worker->check->map->damaged_spaces;
		return spaces_lost ? NULL : "a reference points to an unused part of the heap";
	}
	switch (shape_kind(item.shape)) {
	case ITEM_UNPARSED:
	case ITEM_DOUBTFUL:
		return NULL; /* the fault, if any, is the target's */
	case ITEM_OBJECT:
	case ITEM_MIRROR:
	case ITEM_FORWARDED:
		/* An allocation that is not initialized yet holds old objects, and the last of
		 * those may seem to cover new ones. */
		if (worker->check->map->allocating && is_in_eden(worker->check, target))
			return NULL;
		return item.range.start == target ? NULL : "a reference points inside an object";
	case ITEM_DEAD:
		/* An object of a class that cannot be read is taken for dead. */
		if (worker->check->result->lacks_memory)
			return NULL;
		return "a reference points to a dead object";
	default:
		return "a reference points between objects";
	}
}

static void check_reference(void *context, const struct reference *reference)
{
	struct worker *worker = context;
	const struct heap_check *check = worker->check;
	const struct vm_record *facts = &check->vm->model->vm;
	struct range heap = { facts->heap_start, facts->heap_end };
	worker->part.references++;
	bool in_heap = range_contains(heap, reference->target);
	/* Among copies that are being made, the walk may be off by a few objects. */
	if (in_heap && (check->eden_only || check->evacuating))
		return;
	const char *reason = in_heap ? target_fault(worker, reference->target)
				     : "a reference points outside the heap";
	if (LIKELY(!reason))
		return;
	/* Without the collector's tables, a reference that it must translate cannot be judged. */
	if (reference->target != reference->stored && check->result->lacks_memory)
		return;
	/* A stale reference was once a good one. ZGC's cannot be told from their bits. */
	bool may_be_stale =
		check->leaves_stale_references && (range_contains(heap, reference->stored) ||
						   check->vm->collector->capability == CAP_Z);
	struct finding *worst = &worker->worst;
	if ((may_be_stale && (reference->strength != STRONG)) ||
	    (worst->reason && (may_be_stale || !worst->only_if_alive)))
		return;
	*worst = (struct finding){ .place = reference->slot,
				   .target = in_heap ? reference->target : reference->stored,
				   .reason = reason,
				   .problem = PROBLEM_REFERENCE,
				   .only_if_alive = may_be_stale };
}

static void check_object(struct worker *worker, const struct heap_item *item)
{
	uint64_t address = item->range.start, mark;
	bool trusted = shape_is_object(item->shape);
	struct finding *worst = &worker->worst;
	if (!graph_load(&worker->reader, address, sizeof(mark), &mark))
		return;
	bool may_have_moved =
		mark_is_forwarded(mark) && (worker->check->evacuating || worker->check->eden_only);
	worst->reason = may_have_moved ? NULL : mark_fault(worker->check, address, mark);
	if (worst->reason)
		*worst = (struct finding){ .place = address,
					   .reason = worst->reason,
					   .problem = PROBLEM_MARK };
	if (trusted)
		graph_references(&worker->reader, item, check_reference, worker);
	else if (!worst->reason)
		worker->part.busy_bytes += item->range.end - address;
	worker->part.objects += trusted;
	if (LIKELY(!worst->reason))
		return;
	worst->extent = item->range;
	worst->class_id = shape_class(item->shape);
	worst->only_if_alive |= may_be_half_built(worker->check, address);
	VECTOR_PUSH(&worker->part.findings, *worst);
}

/* The walk found no object here: either no class is named, or the size does not fit. */
static void add_bad_header(struct worker *worker, struct range gap, bool only_if_alive)
{
	const struct vm *vm = worker->check->vm;
	struct header_format format = header_format_of(vm);
	uint8_t header[HEADER_BYTES] = { 0 };
	memory_read(vm->memory, gap.start, header, format.length_offset);
	uint64_t klass = klass_of_bits(&format, header_class_bits(&format, header));
	uint32_t class_id = id_map_get(&vm->class_ids, klass);
	bool has_class = class_id != NO_ID;
	VECTOR_PUSH(&worker->part.findings,
		    { .extent = gap,
		      .place = gap.start,
		      .reason = has_class ? "the object's size does not fit its space"
					  : "the header names no class",
		      .class_id = class_id,
		      .problem = has_class ? PROBLEM_SIZE : PROBLEM_CLASS,
		      .only_if_alive = only_if_alive });
}

/* A pause puts forwardings over compact headers, and its progress into arrays' lengths. */
static bool pause_explains_gap(struct worker *worker, uint64_t gap, const struct heap_item *before)
{
	const struct graph *graph = &worker->check->graph;
	uint32_t class_id = shape_class(before->shape);
	return mark_replaces_class(graph->vm, memory_u64(graph->vm->memory, gap)) ||
	       (class_id < graph->classes.count && graph->classes.items[class_id].elements_offset);
}

static void check_gap(struct worker *worker, const struct heap_item *gap)
{
	const struct heap_check *check = worker->check;
	uint64_t size = gap->range.end - gap->range.start;
	enum unparsed_cause cause = shape_detail(gap->shape);
	struct heap_item before;
	if (!graph_find(&worker->reader, gap->range.start - 1, &before))
		before.shape = shape_of(ITEM_FREE, NO_ID, 0);
	/* Without the bytes before it, its class or its thread's TLAB, a healthy heap has gaps. */
	bool lacks_metadata = check->vm->unreadable_classes || check->vm->lost_threads;
	if (cause == UNPARSED_MISSING || (check->result->lacks_memory && lacks_metadata) ||
	    before.shape == shape_of(ITEM_UNPARSED, NO_ID, UNPARSED_MISSING)) {
		worker->part.missing_bytes += size;
		return;
	}
	bool busy = check->eden_only
			    ? pause_explains_gap(worker, gap->range.start, &before)
			    : cause != UNPARSED_NO_HEADER ||
				      is_being_cleared(check, memory_u64(check->vm->memory,
									 gap->range.start)) ||
				      may_be_half_built(check, gap->range.start);
	worker->part.busy_bytes += busy ? size : 0;
	/* An object is published only once it is built, so a reference to the gap proves damage. */
	if (!busy || (!check->eden_only && cause != UNPARSED_IN_COLLECTION))
		add_bad_header(worker, gap->range, busy);
}

static void add_part(struct verification *result, const struct verification *part)
{
	VECTOR_FOR_EACH(finding, &part->findings)
		VECTOR_PUSH(&result->findings, *finding);
	result->findings.failed |= part->findings.failed;
	result->objects += part->objects;
	result->references += part->references;
	result->missing_bytes += part->missing_bytes;
	result->busy_bytes += part->busy_bytes;
}

static void check_chunks(void *context)
{
	struct heap_check *check = context;
	struct worker worker = { .check = check, .reader.graph = &check->graph };
	for (size_t i; (i = check->next_chunk++) < check->graph.chunks.count;) {
		const struct chunk *chunk = &check->graph.chunks.items[i];
		if (check->eden_only && !is_in_eden(check, chunk->range.start))
			continue;
		struct heap_item item = { 0 };
		while (chunk_next(chunk, &item)) {
			if (shape_kind(item.shape) <= ITEM_DOUBTFUL)
				check_object(&worker, &item);
			else if (shape_kind(item.shape) == ITEM_UNPARSED)
				check_gap(&worker, &item);
		}
	}
	pthread_mutex_lock(&check->lock);
	add_part(check->result, &worker.part);
	pthread_mutex_unlock(&check->lock);
	verification_free(&worker.part);
}

/* Tracing the heap is slow, so it waits until a finding depends on it. */
static struct error *drop_dead_findings(struct verification *result, const struct graph *graph)
{
	AUTO(reach_free) struct reach reach = { 0 };
	size_t kept = 0;
	VECTOR_FOR_EACH(finding, &result->findings) {
		struct error *err = finding->only_if_alive && !reach.marks
					    ? reach_surely_alive(&reach, graph)
					    : NULL;
		if (err)
			return err;
		if (!finding->only_if_alive || reach_holds(&reach, finding->extent.start))
			result->findings.items[kept++] = *finding;
	}
	result->findings.count = kept;
	return NULL;
}

static void collect_thread_words(struct heap_check *check, struct range area)
{
	const struct vm *vm = check->vm;
	struct range heap = { vm->model->vm.heap_start, vm->model->vm.heap_end };
	for (struct span span; area.start < area.end; area.start += span.size) {
		span = vm->memory->view_written(vm->memory, area.start);
		span.size = MIN(span.size, area.end - area.start);
		for (uint64_t at = 0; span.bytes && at + POINTER_SIZE <= span.size;
		     at += POINTER_SIZE)
			if (range_contains(heap, load_u64(span.bytes + at)))
				id_map_visit(&check->thread_words, load_u64(span.bytes + at));
	}
}

struct error *verify_heap(struct verification *result, const struct index *index,
			  const struct heap_map *map, unsigned jobs)
{
	enum capability collector = result->vm->collector->capability;
	struct heap_check check = {
		.vm = result->vm,
		.map = map,
		.eden_only = vm_has(result->vm, VM_IN_COLLECTION),
		.leaves_stale_references = collector != CAP_SERIAL && collector != CAP_PARALLEL &&
					   collector != CAP_EPSILON,
		.threads_running = map->allocating,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.result = result,
	};
	VECTOR_FOR_EACH(space, &map->spaces)
		check.evacuating |= space->traits & SPACE_EVACUATING;
	VECTOR_FOR_EACH(buffer, &map->buffers)
		check.threads_running |= buffer->running;
	VECTOR_FOR_EACH(region, &result->vm->model->regions)
		if (region->type == REGION_JAVA_THREAD ||
		    (region->type == REGION_STACK && check.threads_running))
			collect_thread_words(&check, (struct range){ region->start, region->end });
	if (check.eden_only)
		result->skipped = "a young collection was under way, so only eden was checked, and "
				  "its references only for leaving the heap";
	else if (check.evacuating)
		result->skipped =
			"the collector was moving objects, so only those that classes and threads "
			"reach were checked, and their references only for leaving the heap";
	struct error *err = check.thread_words.failed ? error_out_of_memory()
						      : graph_open(&check.graph, result->vm, index);
	if (!err) {
		parallel_run(jobs, check_chunks, &check);
		err = drop_dead_findings(result, &check.graph);
	}
	graph_free(&check.graph);
	id_map_free(&check.thread_words);
	return err;
}
