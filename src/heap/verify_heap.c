#include "heap/verify_heap.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "heap/reach.h"
#include "heap/references.h"

#define BATCH_SIZE 32

struct heap_check {
	struct health health;
	struct graph graph;
	atomic_size_t next_chunk;
	pthread_mutex_t lock; /* guards the result */
	struct verification *result;
};

struct worker {
	const struct heap_check *check;
	struct graph_reader reader;
	struct verification part;
	struct finding worst; /* in the current object; its reason is NULL if there is none */

	/*
	 * Targets that lie all over the heap are found much faster side by side than one by one.
	 * But a batch does not know their referrers, so one that fails has the chunk checked again.
	 */
	bool is_batching;
	bool has_failed_batch;
	uint64_t batch[BATCH_SIZE];
	size_t batch_size;
};

static const char *target_fault(struct worker *worker, uint64_t target)
{
	const struct health *health = &worker->check->health;
	struct heap_item item;
	if (!graph_find(&worker->reader, target, &item))
		return health->lacks_spaces ? NULL
					    : "a reference points to an unused part of the heap";
	switch (shape_kind(item.shape)) {
	case ITEM_UNPARSED:
	case ITEM_DOUBTFUL:
		return NULL; /* any damage there is reported for the target itself */
	case ITEM_OBJECT:
	case ITEM_MIRROR:
	case ITEM_FORWARDED:
		/*
		 * Memory that a thread has allocated but not yet cleared still holds old objects,
		 * and the last of those may seem to cover new ones.
		 */
		if (health->allocating && health_is_in_eden(health, target))
			return NULL;
		return item.range.start == target ? NULL : "a reference points inside an object";
	case ITEM_DEAD:
		/* The walk takes an object for dead if the core lacks its class. */
		if (worker->check->result->lacks_memory)
			return NULL;
		return "a reference points to a dead object";
	default:
		return "a reference points between objects";
	}
}

static bool is_in_heap(const struct heap_check *check, uint64_t address)
{
	return range_contains(
		(struct range){ check->graph.vm.heap_start, check->graph.vm.heap_end }, address);
}

/* An object gets at most one finding. A finding that holds even for a dead object wins. */
static void note_bad_reference(struct worker *worker, const struct reference *reference,
			       const char *reason)
{
	const struct heap_check *check = worker->check;
	struct slot_value value = reference->value;
	/* Without the collector's tables, a reference that it must translate cannot be judged. */
	if (value.target != value.stored && check->result->lacks_memory)
		return;
	enum stale_references stale = check->health.stale_references;
	bool may_be_stale =
		stale == STALE_ANY || (stale == STALE_IN_HEAP && is_in_heap(check, value.stored));
	struct finding *worst = &worker->worst;
	if ((may_be_stale && (reference->strength != STRONG)) ||
	    (worst->reason && (may_be_stale || !worst->only_if_alive)))
		return;
	*worst = (struct finding){ .place = reference->slot,
				   .target = is_in_heap(check, value.target) ? value.target
									     : value.stored,
				   .reason = reason,
				   .problem = PROBLEM_REFERENCE,
				   .only_if_alive = may_be_stale };
}

static void check_reference(void *context, const struct reference *reference)
{
	struct worker *worker = context;
	const char *reason = NULL;
	worker->part.references++;
	/* Among copies that are being made, the walk may be off by a few objects. */
	if (!is_in_heap(worker->check, reference->value.target))
		reason = "a reference points outside the heap";
	else if (worker->check->health.condition == HEAP_AT_REST)
		reason = target_fault(worker, reference->value.target);
	if (UNLIKELY(reason))
		note_bad_reference(worker, reference, reason);
}

static void check_batch(struct worker *worker)
{
	for (size_t i = 0; i < worker->batch_size; i++)
		worker->has_failed_batch |=
			graph_object_number(worker->reader.graph, worker->batch[i]) == NO_ITEM;
	worker->part.references += worker->batch_size;
	worker->batch_size = 0;
}

static inline void add_to_batch(void *context, const struct reference *reference)
{
	struct worker *worker = context;
	graph_prefetch_number(worker->reader.graph, reference->value.target);
	worker->batch[worker->batch_size++] = reference->value.target;
	if (worker->batch_size == BATCH_SIZE)
		check_batch(worker);
}

static void check_object(struct worker *worker, const struct heap_item *item)
{
	uint64_t address = item->range.start, mark;
	bool trusted = shape_is_object(item->shape);
	struct finding *worst = &worker->worst;
	if (!graph_load(&worker->reader, address, sizeof(mark), &mark))
		return;
	worst->reason = health_mark_fault(&worker->check->health, address, mark);
	if (worst->reason)
		*worst = (struct finding){ .place = address,
					   .reason = worst->reason,
					   .problem = PROBLEM_MARK };
	if (trusted && worker->is_batching)
		visit_references(&worker->reader, item, STORED_REFERENCES, add_to_batch, worker);
	else if (trusted)
		visit_references(&worker->reader, item, STORED_REFERENCES, check_reference, worker);
	else if (!worst->reason)
		worker->part.busy_bytes += item->range.end - address;
	worker->part.objects += trusted;
	if (LIKELY(!worst->reason))
		return;
	worst->extent = item->range;
	worst->class_id = shape_class(item->shape);
	worst->only_if_alive |= health_may_be_half_built(&worker->check->health, address);
	VECTOR_PUSH(&worker->part.findings, *worst);
}

/* The walk found no object here: either no class is named, or the size does not fit. */
static void add_bad_header(struct worker *worker, struct range gap, bool only_if_alive)
{
	uint32_t class_id = health_header_class(&worker->check->health, gap.start);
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

/* A pause keeps its progress through an array of references in the array's length field. */
static bool length_may_be_borrowed(const struct graph *graph, const struct heap_item *item)
{
	uint32_t class_id = shape_class(item->shape);
	return class_id < graph->classes.count && graph->classes.items[class_id].elements_offset;
}

static void check_gap(struct worker *worker, const struct heap_item *gap)
{
	const struct heap_check *check = worker->check;
	uint64_t size = gap->range.end - gap->range.start;
	enum unparsed_cause cause = shape_detail(gap->shape);
	struct heap_item before;
	if (!graph_find(&worker->reader, gap->range.start - 1, &before))
		before.shape = shape_of(ITEM_FREE, NO_ID, 0);
	/* A healthy heap has gaps too where the core lacks a class, a TLAB or the bytes before. */
	if (cause == UNPARSED_MISSING ||
	    (check->result->lacks_memory && check->health.lacks_metadata) ||
	    before.shape == shape_of(ITEM_UNPARSED, NO_ID, UNPARSED_MISSING)) {
		worker->part.missing_bytes += size;
		return;
	}
	bool in_pause = check->health.condition == HEAP_EMPTYING_EDEN;
	bool busy = (in_pause ? length_may_be_borrowed(&check->graph, &before)
			      : cause != UNPARSED_NO_HEADER) ||
		    health_excuses_header(&check->health, gap->range.start);
	worker->part.busy_bytes += busy ? size : 0;
	/* Nothing refers to an object until it is built, so a reachable gap is damage. */
	if (!busy || (!in_pause && cause != UNPARSED_IN_COLLECTION))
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

static void check_items(struct worker *worker, const struct chunk *chunk)
{
	struct heap_item item = { 0 };
	while (!worker->has_failed_batch && chunk_next(chunk, &item)) {
		if (shape_kind(item.shape) <= ITEM_DOUBTFUL)
			check_object(worker, &item);
		else if (shape_kind(item.shape) == ITEM_UNPARSED)
			check_gap(worker, &item);
	}
}

/* Gives false, and leaves the results as they were, if a reference leads to no object. */
static bool try_in_batches(struct worker *worker, const struct chunk *chunk)
{
	struct verification before = worker->part;
	worker->is_batching = true;
	check_items(worker, chunk);
	check_batch(worker);
	bool has_passed = !worker->has_failed_batch;
	worker->is_batching = worker->has_failed_batch = false;
	if (!has_passed) {
		worker->part.findings.count = before.findings.count;
		before.findings = worker->part.findings;
		worker->part = before;
	}
	return has_passed;
}

static void check_chunks(void *context)
{
	struct heap_check *check = context;
	struct worker worker = { .check = check, .reader.graph = &check->graph };
	for (size_t i; (i = check->next_chunk++) < check->graph.chunks.count;) {
		const struct chunk *chunk = &check->graph.chunks.items[i];
		if (check->health.condition == HEAP_EMPTYING_EDEN &&
		    !health_is_in_eden(&check->health, chunk->range.start))
			continue;
		if (check->health.condition != HEAP_AT_REST || !try_in_batches(&worker, chunk))
			check_items(&worker, chunk);
	}
	pthread_mutex_lock(&check->lock);
	add_part(check->result, &worker.part);
	pthread_mutex_unlock(&check->lock);
	verification_free(&worker.part);
}

/* Finding the live objects is slow, so it waits until a finding depends on it. */
static struct error *drop_dead_findings(struct verification *result, const struct graph *graph)
{
	AUTO_REACH reach = { 0 };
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

struct error *verify_heap(const struct target *target, const struct health *health, unsigned jobs,
			  struct verification *result)
{
	struct heap_check check = { *health, .lock = PTHREAD_MUTEX_INITIALIZER, .result = result };
	struct error *err = graph_open(&check.graph, target);
	if (!err) {
		parallel_run(jobs, check_chunks, &check);
		err = drop_dead_findings(result, &check.graph);
	}
	graph_free(&check.graph);
	return err;
}
