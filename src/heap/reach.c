#include "heap/reach.h"

#include "heap/references.h"

#define WORDS_PER_CHUNK (CHUNK_SLOTS / 64)

/* A sweep reads all of `deferred`, so it must find an object for every few words. */
#define WORDS_PER_DEFERRED 16
#define LEAST_TO_DEFER 8192

struct error *reach_begin(struct reach *reach, const struct graph *graph, enum strength weakest)
{
	reach->reader.graph = graph;
	reach->weakest = weakest;
	reach->marks = bits_new(graph->item_count);
	reach->deferred = bits_new(graph->chunks.count * CHUNK_SLOTS);
	reach->kept_classes = calloc(graph->classes.count + 1, 1);
	return reach->marks && reach->deferred && reach->kept_classes ? NULL
								      : error_out_of_memory();
}

void reach_free(struct reach *reach)
{
	vector_free(&reach->pending);
	free(reach->marks);
	free(reach->deferred);
	free(reach->kept_classes);
}

/* A damaged object is a gap. It leads nowhere, but `verify` asks whether it was reached. */
static void mark_gap(struct reach *reach, uint64_t address)
{
	struct heap_item item;
	reach->lost++;
	if (graph_find(&reach->reader, address, &item) && item.range.start == address &&
	    !shape_is_object(item.shape))
		bits_add(reach->marks,
			 graph_item_number(reach->reader.graph, reach->reader.chunk, &item));
}

/* Items start within a chunk's first CHUNK_SLOTS slots. */
static inline uint64_t deferred_bit(const struct graph *graph, uint64_t address)
{
	size_t chunk = graph_chunk_of(graph, address);
	return chunk * CHUNK_SLOTS +
	       (address - graph->chunks.items[chunk].range.start) / HEAP_WORD % CHUNK_SLOTS;
}

static inline bool defer(struct reach *reach, uint64_t address)
{
	const struct graph *graph = reach->reader.graph;
	if (reach->pending.count + reach->deferred_count <
	    LEAST_TO_DEFER + graph->chunks.count * WORDS_PER_CHUNK / WORDS_PER_DEFERRED)
		return false;
	bits_add(reach->deferred, deferred_bit(graph, address));
	reach->deferred_count++;
	return true;
}

/* Makes a batch of the next deferred objects pending. */
static void sweep(struct reach *reach)
{
	const struct graph *graph = reach->reader.graph;
	for (size_t taken = 0; reach->deferred_count && taken < REACH_BATCH / 2;) {
		size_t word = reach->swept;
		uint64_t start = graph->chunks.items[word / WORDS_PER_CHUNK].range.start +
				 word % WORDS_PER_CHUNK * 64 * HEAP_WORD;
		for (uint64_t bits = reach->deferred[word]; bits; bits &= bits - 1, taken++) {
			VECTOR_PUSH(&reach->pending, start + __builtin_ctzll(bits) * HEAP_WORD);
			reach->deferred_count--;
			reach->deferred[word] = 0;
		}
		reach->swept = word + 1 < graph->chunks.count * WORDS_PER_CHUNK ? word + 1 : 0;
	}
}

ALWAYS_INLINE void mark(struct reach *reach, uint64_t address, uint64_t number)
{
	if (UNLIKELY(number == NO_ITEM)) {
		mark_gap(reach, address);
		return;
	}
	if (bits_has(reach->marks, number))
		return;
	bits_add(reach->marks, number);
	if (!defer(reach, address))
		VECTOR_PUSH(&reach->pending, address);
}

void reach_add(struct reach *reach, uint64_t address)
{
	mark(reach, address, graph_object_number(reach->reader.graph, address));
}

static void mark_batch(struct reach *reach)
{
	const struct graph *graph = reach->reader.graph;
	uint64_t numbers[REACH_BATCH];
	size_t count = reach->batch_size;
	for (size_t i = 0; i < count; i++) {
		numbers[i] = graph_object_number(graph, reach->batch[i]);
		__builtin_prefetch(&reach->marks[MIN(numbers[i], graph->item_count) / 64]);
		if (reach->deferred_count)
			__builtin_prefetch(
				&reach->deferred[deferred_bit(graph, reach->batch[i]) / 64]);
	}
	for (size_t i = 0; i < count; i++)
		mark(reach, reach->batch[i], numbers[i]);
	reach->batch_size = 0;
}

static void add_to_batch(struct reach *reach, uint64_t target)
{
	graph_prefetch_number(reach->reader.graph, target);
	reach->batch[reach->batch_size++] = target;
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
static void visit(struct reach *reach, uint64_t address)
{
	struct heap_item object;
	if (!graph_object(&reach->reader, address, &object))
		return;
	reach->objects++;
	reach->bytes += object.range.end - object.range.start;
	visit_references(&reach->reader, &object, ~REFERENCE_DEFINED_CLASS, follow, reach);
}

static void visit_some(struct reach *reach)
{
	size_t count = MIN(reach->pending.count, REACH_BATCH / 2);
	graph_prefetch_objects(reach->reader.graph,
			       reach->pending.items + reach->pending.count - count, count);
	while (count--)
		visit(reach, reach->pending.items[--reach->pending.count]);
}

static bool has_work(const struct reach *reach)
{
	return (reach->pending.count || reach->deferred_count) && !reach->pending.failed;
}

struct error *reach_spread(struct reach *reach)
{
	while (has_work(reach)) {
		if (!reach->pending.count)
			sweep(reach);
		visit_some(reach);
		mark_batch(reach);
	}
	return reach->pending.failed ? error_out_of_memory() : NULL;
}

/* A loader's fields lead to its ordinary classes, but not to those of arrays and lambdas. */
static void add_classes_of_live_loaders(struct reach *reach)
{
	const struct graph *graph = reach->reader.graph;
	for (uint32_t id = 0; id < graph->classes.count; id++)
		if (graph->classes.items[id].mirror &&
		    !reach_holds(reach, graph->classes.items[id].mirror) &&
		    reach_holds(reach, graph->classes.items[id].keeper))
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
		if (!err)
			add_classes_of_live_loaders(reach);
	}
	return !err && reach->pending.failed ? error_out_of_memory() : err;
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
