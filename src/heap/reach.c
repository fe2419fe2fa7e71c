#include "heap/reach.h"

#include "heap/references.h"

struct error *reach_begin(struct reach *reach, const struct graph *graph, enum strength weakest)
{
	reach->reader.graph = graph;
	reach->weakest = weakest;
	uint64_t items = 0;
	VECTOR_FOR_EACH(chunk, &graph->chunks) {
		VECTOR_PUSH(&reach->first_items, items);
		items += chunk->header.item_count;
	}
	if (reach->goal && items >= NO_ID)
		return error_new(ERROR_LIMIT, "the heap has more objects than a search can number");
	reach->marks = calloc(items / 8 + 1, 1);
	reach->kept_classes = calloc(graph->classes.count + 1, 1);
	return reach->marks && reach->kept_classes && !reach->first_items.failed
		       ? NULL
		       : error_out_of_memory();
}

void reach_free(struct reach *reach)
{
	vector_free(&reach->first_items);
	vector_free(&reach->pending);
	vector_free(&reach->by_loader);
	vector_free(&reach->trail);
	vector_free(&reach->parents);
	free(reach->marks);
	free(reach->kept_classes);
}

/* A damaged object is a gap. It leads nowhere, but `verify` asks whether it was reached. */
static void mark_gap(struct reach *reach, uint64_t address)
{
	struct heap_item item;
	reach->lost++;
	if (graph_find(&reach->reader, address, &item) && item.range.start == address &&
	    !shape_is_object(item.shape)) {
		uint64_t number = reach->first_items.items[reach->reader.chunk] + item.number;
		reach->marks[number / 8] |= 1U << number % 8;
	}
}

static void mark(struct reach *reach, uint64_t address, uint32_t parent)
{
	struct heap_item object;
	if (UNLIKELY(!graph_object(&reach->reader, address, &object))) {
		mark_gap(reach, address);
		return;
	}
	uint64_t number = reach->first_items.items[reach->reader.chunk] + object.number;
	if (reach->marks[number / 8] >> number % 8 & 1 || reach->found_goal)
		return;
	reach->marks[number / 8] |= 1U << number % 8;
	reach->found_goal = object.range.start == reach->goal;
	VECTOR_PUSH(&reach->pending,
		    { object.range.start, object.shape, object.range.end - object.range.start });
	if (reach->goal) {
		VECTOR_PUSH(&reach->trail, object.range.start);
		VECTOR_PUSH(&reach->parents, parent);
	}
}

void reach_add(struct reach *reach, uint64_t address)
{
	mark(reach, address, NO_ID);
}

static void mark_batch(struct reach *reach)
{
	const struct graph *graph = reach->reader.graph;
	size_t count = reach->batch_size;
	/* Prefetching only costs time in a linked list, where a batch holds one reference. */
	for (size_t i = 0; count > 2 && i < count; i++) {
		uint64_t target = reach->batch[i].target;
		chunk_prefetch_shape(&graph->chunks.items[graph_chunk_of(graph, target)], target);
	}
	for (size_t i = 0; i < count; i++)
		mark(reach, reach->batch[i].target, reach->batch[i].parent);
	reach->batch_size = 0;
}

static void add_to_batch(struct reach *reach, uint64_t target)
{
	const struct graph *graph = reach->reader.graph;
	chunk_prefetch_bitmap(&graph->chunks.items[graph_chunk_of(graph, target)], target);
	reach->batch[reach->batch_size].target = target;
	reach->batch[reach->batch_size++].parent = reach->visiting;
	if (reach->batch_size == REACH_BATCH)
		mark_batch(reach);
}

static inline void follow(void *context, const struct reference *reference)
{
	struct reach *reach = context;
	/* Every object refers to its class, and looking the mirror up each time would be slow. */
	if (reference->kind & (REFERENCE_CLASS | REFERENCE_SUPERCLASS)) {
		if (LIKELY(reach->kept_classes[reference->class_id]))
			return;
		reach->kept_classes[reference->class_id] = true;
	}
	if (reference->strength <= reach->weakest)
		add_to_batch(reach, reference->value.target);
}

/* The references from loaders to classes wait for add_classes_of_live_loaders(). */
static void visit(struct reach *reach, const struct reached *reached)
{
	const struct heap_item object = { { reached->object, reached->object + reached->size },
					  reached->shape,
					  0 };
	visit_references(&reach->reader, &object, ~REFERENCE_DEFINED_CLASS, follow, reach);
}

static void visit_some(struct reach *reach)
{
	const struct graph *graph = reach->reader.graph;
	size_t count = MIN(reach->pending.count - reach->first_pending, REACH_BATCH / 2);
	const struct reached *first =
		reach->pending.items +
		(reach->goal ? reach->first_pending : reach->pending.count - count);
	for (size_t i = 0; count > 2 && i < count; i++) {
		size_t chunk = graph_chunk_of(graph, first[i].object);
		if (graph->chunk_bytes.items[chunk])
			__builtin_prefetch(
				graph->chunk_bytes.items[chunk] + HEAP_WORD +
				(first[i].object - graph->chunks.items[chunk].range.start));
	}
	while (count--) {
		if (reach->goal)
			reach->visiting =
				reach->trail.count - (reach->pending.count - reach->first_pending);
		struct reached next = reach->pending.items[reach->goal ? reach->first_pending++
								       : --reach->pending.count];
		visit(reach, &next);
	}
	if (reach->first_pending > reach->pending.count / 2 &&
	    reach->first_pending >= REACH_BATCH) {
		reach->pending.count -= reach->first_pending;
		memmove(reach->pending.items, reach->pending.items + reach->first_pending,
			reach->pending.count * sizeof(struct reached));
		reach->first_pending = 0;
	}
}

static bool has_failed(const struct reach *reach)
{
	return reach->pending.failed || reach->by_loader.failed || reach->trail.failed ||
	       reach->parents.failed;
}

static bool has_work(const struct reach *reach)
{
	return reach->first_pending < reach->pending.count && !reach->found_goal &&
	       !has_failed(reach);
}

struct error *reach_spread(struct reach *reach)
{
	while (has_work(reach)) {
		visit_some(reach);
		mark_batch(reach);
	}
	return has_failed(reach) ? error_out_of_memory() : NULL;
}

/*
 * A loader's fields lead to its ordinary classes, but not to those of arrays and lambdas. These are
 * added last, so that `by_loader` lists only the classes to which nothing else leads.
 */
static void add_classes_of_live_loaders(struct reach *reach)
{
	const struct graph *graph = reach->reader.graph;
	for (uint32_t id = 0; id < graph->classes.count; id++)
		if (!reach_holds(reach, graph->classes.items[id].mirror) &&
		    reach_holds(reach, graph->classes.items[id].loader) &&
		    VECTOR_PUSH(&reach->by_loader, id))
			reach_add(reach, graph->classes.items[id].mirror);
}

struct error *reach_from_roots(struct reach *reach, enum root_choice choice)
{
	VECTOR_FOR_EACH(root, &reach->reader.graph->roots)
		if (choice == ALL_ROOTS || !root->approximate)
			reach_add(reach, root->object);
	struct error *err = NULL;
	while (!err && has_work(reach)) {
		err = reach_spread(reach);
		if (!err && !reach->found_goal)
			add_classes_of_live_loaders(reach);
	}
	return !err && has_failed(reach) ? error_out_of_memory() : err;
}

static void add_start(void *reach, uint64_t address)
{
	reach_add(reach, address);
}

struct error *reach_surely_alive(struct reach *reach, const struct graph *graph)
{
	struct error *err = reach_begin(reach, graph, STRONG);
	if (err)
		return err;
	target_visit_classes_and_threads(graph->target, add_start, reach);
	return reach_spread(reach);
}

bool reach_holds(struct reach *reach, uint64_t address)
{
	struct heap_item item;
	return graph_find(&reach->reader, address, &item) &&
	       reach_has_item(reach, reach->reader.chunk, &item);
}
