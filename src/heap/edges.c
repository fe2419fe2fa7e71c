#include "heap/edges.h"

#include <stdatomic.h>

#include "base/cleanup.h"
#include "base/parallel.h"
#include "base/turnstile.h"
#include "heap/references.h"
#include "query/names.h"

#define BATCH 128

/* A worker with more edges than this waits for its turn, so that a vast array needs no copy. */
#define MAX_WAITING_EDGES (256 * KIB)

struct decoding {
	const struct graph *graph;
	struct edges *edges;
	uint64_t *root_classes; /* an edge to one of these would change nothing */
	uint64_t capacity;
	uint64_t edge_count; /* of the chunks that have had their turn */
	struct turnstile turns;
	atomic_size_t next_chunk;
	atomic_bool failed;
};

struct worker {
	struct decoding *decoding;
	struct graph_reader reader;
	size_t chunk;
	uint32_t item;
	uint64_t edge_count; /* of this chunk so far */
	VECTOR(uint32_t) waiting;

	/* Addresses wait here, so that their numbers can be fetched from memory side by side. */
	uint64_t batch[BATCH];
	size_t batch_size;
};

static void write_waiting(struct worker *worker)
{
	struct decoding *decoding = worker->decoding;
	await_turn(&decoding->turns, worker->chunk);
	if (worker->waiting.count &&
	    decoding->edge_count + worker->waiting.count <= decoding->capacity)
		memcpy(decoding->edges->graph.targets + decoding->edge_count, worker->waiting.items,
		       worker->waiting.count * sizeof(uint32_t));
	decoding->edge_count += worker->waiting.count;
	worker->waiting.count = 0;
}

static void number_batch(struct worker *worker)
{
	uint32_t *targets = VECTOR_APPEND(&worker->waiting, NULL, worker->batch_size);
	for (size_t i = 0; targets && i < worker->batch_size; i++) {
		uint64_t number = graph_object_number(worker->reader.graph, worker->batch[i]);
		targets[i] = number == NO_ITEM ? LOST_EDGE : number;
	}
	worker->batch_size = 0;
	if (worker->waiting.count > MAX_WAITING_EDGES)
		write_waiting(worker);
}

static inline void add_edge(void *context, const struct reference *reference)
{
	struct worker *worker = context;
	const struct decoding *decoding = worker->decoding;
	if (reference->kind & (REFERENCE_CLASS | REFERENCE_SUPERCLASS) &&
	    bits_has(decoding->root_classes, reference->class_id))
		return;
	if (UNLIKELY(reference->strength != STRONG)) {
		if (reference->strength > WEAKEST_ALIVE)
			return;
		uint64_t *set = reference->strength == SOFT ? decoding->edges->soft
							    : decoding->edges->final;
		bits_add_atomic(set, worker->item);
	}
	graph_prefetch_number(decoding->graph, reference->value.target);
	worker->edge_count++;
	worker->batch[worker->batch_size++] = reference->value.target;
	if (worker->batch_size == BATCH)
		number_batch(worker);
}

static void leave_place_for_root(struct worker *worker)
{
	number_batch(worker);
	worker->edge_count++;
	VECTOR_PUSH(&worker->waiting, NO_ID);
}

static void decode_chunk(struct worker *worker)
{
	struct decoding *decoding = worker->decoding;
	struct edges *edges = decoding->edges;
	const struct chunk *chunk = &decoding->graph->chunks.items[worker->chunk];
	uint32_t first_item = decoding->graph->first_items.items[worker->chunk];
	uint32_t *first = edges->graph.first + first_item, started = 0;
	size_t root = FIRST_INDEX_WHERE(i, edges->roots.count,
					edges->roots.items[i].holder >= first_item);
	worker->edge_count = 0;
	for (struct heap_item item = { 0 }; chunk_next(chunk, &item) && item.number >= started;) {
		while (started <= item.number)
			first[started++] = worker->edge_count;
		worker->item = first_item + item.number;
		if (shape_is_object(item.shape))
			visit_references(&worker->reader, &item, ALL_REFERENCES, add_edge, worker);
		for (; root < edges->roots.count && edges->roots.items[root].holder == worker->item;
		     root++)
			leave_place_for_root(worker);
	}
	while (started < chunk->header.item_count)
		first[started++] = worker->edge_count;
	number_batch(worker);
	write_waiting(worker);
	uint32_t before = decoding->edge_count - worker->edge_count;
	end_turn(&decoding->turns);
	for (uint32_t i = 0; i < started; i++)
		first[i] += before;
}

static void decode_chunks(void *context)
{
	struct decoding *decoding = context;
	struct worker worker = { decoding, .reader.graph = decoding->graph };
	while ((worker.chunk = decoding->next_chunk++) < decoding->graph->chunks.count)
		decode_chunk(&worker);
	if (worker.waiting.failed)
		decoding->failed = true;
	vector_free(&worker.waiting);
}

/* The most edges that the palettes allow. Only the pages that get edges take memory. */
static uint64_t most_edges(const struct graph *graph)
{
	uint64_t count = graph->classes.count + graph->dependencies.count;
	VECTOR_FOR_EACH(chunk, &graph->chunks)
		for (unsigned i = 0; i < chunk->header.palette_count; i++) {
			const struct palette_entry *entry = &chunk->palette[i];
			if (!shape_is_object(entry->shape))
				continue;
			const struct class_references *class =
				&graph->classes.items[shape_class(entry->shape)];
			count += entry->count * (class->instance.count + 1);
			uint32_t mirrored =
				mirrored_class(graph, &(struct heap_item){ .shape = entry->shape });
			if (mirrored != NO_ID)
				count += entry->count *
					 (graph->classes.items[mirrored].statics.count +
					  IMPLIED_BY_MIRROR);
			if (class->elements_offset)
				count += entry->words * HEAP_WORD / graph->format.size;
		}
	return count;
}

static bool is_built_in_loader(const struct graph *graph, uint64_t address)
{
	static const char *const names[] = {
		"jdk.internal.loader.ClassLoaders$AppClassLoader",
		"jdk.internal.loader.ClassLoaders$PlatformClassLoader",
		"sun.misc.Launcher$AppClassLoader",
	};
	struct graph_reader reader = { .graph = graph };
	struct heap_item loader;
	for (size_t i = 0; i < COUNT_OF(names) && graph_object(&reader, address, &loader); i++)
		if (!strcmp(class_name(graph->index, shape_class(loader.shape)), names[i]))
			return true;
	return false;
}

/*
 * An interpreted frame that waits for a call holds whole addresses, which a number hardly ever
 * equals. Registers and other frames may hold compressed ones, which many numbers do, and the
 * variables of libjvm hold the places at which a collector has been at work.
 */
static bool is_guess(const struct graph *graph, const struct root *root)
{
	if (!root->approximate || root->kind != ROOT_FRAME)
		return root->approximate;
	const struct stack_record *stack = index_stack(graph->index, root->stack);
	if (root->frame >= stack->frame_count)
		return true;
	const struct frame_record *frame =
		index_frame(graph->index, stack->first_frame + root->frame);
	return frame->kind != FRAME_INTERPRETED || frame->traits & FRAME_INTERRUPTED ||
	       range_contains((struct range){ graph->vm.heap_start, graph->vm.heap_end },
			      frame->sp);
}

static void add_root(struct decoding *decoding, uint64_t object, struct root_edge edge)
{
	uint64_t target = graph_object_number(decoding->graph, object);
	edge.target = target;
	if (target != NO_ITEM)
		VECTOR_PUSH(&decoding->edges->roots, edge);
}

/* The VM never lets go of the JDK's own loaders, so their classes are as good as roots. */
static void add_lasting_classes(struct decoding *decoding, const struct root *loader)
{
	const struct graph *graph = decoding->graph;
	uint32_t id = id_map_get(&graph->first_of_loader, loader->object);
	if (id == NO_ID || !is_built_in_loader(graph, loader->object))
		return;
	for (; id != NO_ID; id = graph->classes.items[id].next_of_loader) {
		bits_add(decoding->root_classes, id);
		add_root(decoding, graph->classes.items[id].mirror,
			 (struct root_edge){ vertex_of_roots(decoding->edges),
					     .approximate = loader->approximate });
	}
}

static int compare_holders(const void *left, const void *right)
{
	const struct root_edge *a = left, *b = right;
	return COMPARE(a->holder, b->holder) ?: COMPARE(a->target, b->target);
}

static void list_roots(struct decoding *decoding)
{
	const struct graph *graph = decoding->graph;
	for (uint32_t id = 0; id < graph->classes.count; id++)
		if (class_is_root(&graph->classes.items[id]))
			bits_add(decoding->root_classes, id);
	VECTOR_FOR_EACH(root, &graph->roots) {
		uint64_t thread =
			root->stack == NO_ID || root->kind == ROOT_THREAD
				? NO_ITEM
				: graph_object_number(
					  graph, index_stack(graph->index, root->stack)->object);
		uint32_t holder = thread == NO_ITEM ? vertex_of_roots(decoding->edges) : thread;
		add_root(decoding, root->object,
			 (struct root_edge){ holder, .approximate = root->approximate,
					     .is_guess = is_guess(graph, root) });
		if (root->kind == ROOT_VM)
			add_lasting_classes(decoding, root);
	}
	VECTOR_SORT(&decoding->edges->roots, compare_holders);
}

struct error *edges_decode(struct edges *edges, const struct graph *graph, unsigned jobs)
{
	if (graph->item_count >= MAX_VERTICES)
		return error_new(
			ERROR_LIMIT,
			"the heap has over 4 billion objects, too many for a dominator tree");
	uint32_t items = graph->item_count;
	AUTO_FREE uint64_t *root_classes = bits_new(graph->classes.count);
	if (!root_classes)
		return error_out_of_memory();
	struct decoding decoding = { graph, edges, root_classes, .turns = TURNSTILE };
	edges->graph.count = items + 1;
	list_roots(&decoding);
	decoding.capacity = MIN(most_edges(graph) + edges->roots.count, MAX_EDGES);
	edges->graph.first = LARGE_ARRAY(uint32_t, items + 2UL);
	edges->graph.targets = LARGE_ARRAY(uint32_t, decoding.capacity);
	edges->soft = bits_new(items + 1);
	edges->final = bits_new(items + 1);
	if (edges->roots.failed || !edges->graph.first || !edges->graph.targets || !edges->soft ||
	    !edges->final)
		return error_out_of_memory();
	parallel_run(jobs, decode_chunks, &decoding);
	if (decoding.failed)
		return error_out_of_memory();
	edges->graph.first[items] = decoding.edge_count;
	VECTOR_FOR_EACH(root, &edges->roots)
		decoding.edge_count += root->holder == items;
	edges->graph.first[items + 1] = decoding.edge_count;
	if (decoding.edge_count > MAX_EDGES)
		return error_new(
			ERROR_LIMIT,
			"the heap has over 4 billion references, too many for a dominator tree");
	return decoding.edge_count > decoding.capacity
		       ? error_new(ERROR_DAMAGED, "the heap's objects do not fit their classes")
		       : NULL;
}

void edges_add_roots(struct edges *edges)
{
	const struct root_edge *roots = edges->roots.items;
	for (size_t i = edges->roots.count, place = 0; i--;) {
		if (i + 1 == edges->roots.count || roots[i].holder != roots[i + 1].holder)
			place = edges->graph.first[roots[i].holder + 1];
		edges->graph.targets[--place] = roots[i].target;
	}
}

void edges_free(struct edges *edges)
{
	digraph_free(&edges->graph);
	vector_free(&edges->roots);
	free(edges->soft);
	free(edges->final);
}
