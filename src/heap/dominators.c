#include "heap/dominators.h"

#include <stdatomic.h>

#include "base/cleanup.h"
#include "base/parallel.h"
#include "heap/dominator_search.h"
#include "heap/strongest.h"

/* A list of the largest nodes is sorted and cut when it has this many more than twice its limit. */
#define LIST_SLACK 1024

struct sizing {
	struct dominators *tree;
	const uint64_t *sure;
	atomic_size_t next_chunk;
	_Atomic uint64_t doubtful_objects, doubtful_bytes;
};

static void size_chunks(void *context)
{
	struct sizing *sizing = context;
	struct dominators *tree = sizing->tree;
	const struct graph *graph = tree->graph;
	struct live_doubts doubts = { 0 };
	for (size_t i; (i = sizing->next_chunk++) < graph->chunks.count;)
		for (struct heap_item item = { 0 }; chunk_next(&graph->chunks.items[i], &item);) {
			uint32_t number = graph_item_number(graph, i, &item);
			uint32_t node = tree->node_of_item[number];
			if (node == NO_ID)
				continue;
			tree->item[node] = number;
			tree->class_id[node] = shape_class(item.shape);
			tree->retained[node] = item.range.end - item.range.start;
			if (!bits_has(sizing->sure, number)) {
				bits_add_atomic(tree->doubtful, node);
				doubts.objects++;
				doubts.bytes += item.range.end - item.range.start;
			}
		}
	sizing->doubtful_objects += doubts.objects;
	sizing->doubtful_bytes += doubts.bytes;
}

static struct error *add_sizes(struct dominators *tree, const struct chain_doubts *doubts,
			       unsigned jobs)
{
	tree->item = LARGE_ARRAY(uint32_t, tree->count);
	tree->class_id = LARGE_ARRAY(uint32_t, tree->count);
	tree->retained = LARGE_ARRAY(uint64_t, tree->count);
	tree->doubtful = bits_new(tree->count);
	if (!tree->item || !tree->class_id || !tree->retained || !tree->doubtful)
		return error_out_of_memory();
	tree->item[ROOT_NODE] = tree->class_id[ROOT_NODE] = NO_ID;
	struct sizing sizing = { tree, .sure = doubts->sure };
	parallel_run(jobs, size_chunks, &sizing);
	tree->doubts.objects = sizing.doubtful_objects;
	tree->doubts.bytes = sizing.doubtful_bytes;
	VECTOR_FOR_EACH(item, &doubts->disputed)
		if (tree->node_of_item[*item] != NO_ID)
			bits_add(tree->doubtful, tree->dominator[tree->node_of_item[*item]]);
	for (uint32_t node = tree->count - 1; node != ROOT_NODE; node--) {
		tree->retained[tree->dominator[node]] += tree->retained[node];
		if (bits_has(tree->doubtful, node))
			bits_add(tree->doubtful, tree->dominator[node]);
	}
	return NULL;
}

static struct error *find_shape(struct dominators *tree, struct chain_doubts *doubts, unsigned jobs)
{
	AUTO(edges_free) struct edges edges = { 0 };
	struct error *err =
		edges_decode(&edges, tree->graph, jobs) ?: keep_strongest_chains(&edges, doubts);
	if (err)
		return err;
	edges_add_roots(&edges);
	struct dominance found = { 0 };
	err = find_dominators(&edges.graph, vertex_of_roots(&edges), &found);
	tree->count = found.count;
	tree->node_of_item = found.node_of_vertex;
	tree->dominator = found.dominator;
	tree->end = found.end;
	return err;
}

struct error *dominators_build(struct dominators *tree, const struct graph *graph, unsigned jobs)
{
	struct chain_doubts doubts = { 0 };
	tree->graph = graph;
	struct error *err = find_shape(tree, &doubts, jobs) ?: add_sizes(tree, &doubts, jobs);
	tree->doubts.lost_references = doubts.lost;
	free(doubts.sure);
	vector_free(&doubts.disputed);
	return err;
}

void dominators_free(struct dominators *tree)
{
	free(tree->dominator);
	free(tree->end);
	free(tree->retained);
	free(tree->class_id);
	free(tree->item);
	free(tree->doubtful);
	free(tree->node_of_item);
	*tree = (struct dominators){ 0 };
}

uint32_t dominators_node_at(const struct dominators *tree, uint64_t address)
{
	struct graph_reader reader = { .graph = tree->graph };
	struct heap_item item;
	return graph_find(&reader, address, &item)
		       ? tree->node_of_item[graph_item_number(tree->graph, reader.chunk, &item)]
		       : NO_ID;
}

struct heap_item dominators_object(const struct dominators *tree, uint32_t node)
{
	return graph_item(tree->graph, tree->item[node]);
}

static int compare_nodes(const void *left, const void *right, void *context)
{
	const struct dominators *tree = context;
	uint32_t a = load_u32(left), b = load_u32(right);
	return COMPARE(tree->retained[b], tree->retained[a])
		       ?: COMPARE(tree->item[a], tree->item[b]);
}

static void sort_and_cut(const struct dominators *tree, struct node_list *list, uint64_t limit)
{
	if (list->nodes.count)
		qsort_r(list->nodes.items, list->nodes.count, sizeof(uint32_t), compare_nodes,
			(void *)tree);
	list->nodes.count = MIN(list->nodes.count, limit);
}

struct error *dominators_largest(const struct dominators *tree, uint32_t node, uint64_t limit,
				 struct node_list *list)
{
	limit = MIN(limit, tree->count);
	bool is_full = false; /* then the last within the limit is the one to beat */
	FOR_EACH_DOMINATED(child, tree, node) {
		list->omitted++;
		list->omitted_bytes += tree->retained[child];
		if (!limit || (is_full && compare_nodes(&child, &list->nodes.items[limit - 1],
							(void *)tree) > 0))
			continue;
		VECTOR_PUSH(&list->nodes, child);
		if (list->nodes.count > 2 * limit + LIST_SLACK) {
			sort_and_cut(tree, list, limit);
			is_full = true;
		}
	}
	sort_and_cut(tree, list, limit);
	list->omitted -= list->nodes.count;
	VECTOR_FOR_EACH(listed, &list->nodes)
		list->omitted_bytes -= tree->retained[*listed];
	return list->nodes.failed ? error_out_of_memory() : NULL;
}

struct error *dominators_histogram(const struct dominators *tree, struct histogram *histogram)
{
	const struct index *index = tree->graph->index;
	/* By class: where the nodes end that its last counted instance dominates. */
	AUTO_FREE uint32_t *covered = LARGE_ARRAY(uint32_t, tree->graph->classes.count);
	if (!covered)
		return error_out_of_memory();
	struct error *err = histogram_take(index, LAST_EPOCH, histogram);
	if (err)
		return err;
	histogram_recount(index, histogram);
	histogram->has_retained = true;
	for (uint32_t node = ROOT_NODE + 1; node < tree->count; node++) {
		uint32_t id = tree->class_id[node];
		uint64_t size = tree->retained[node];
		FOR_EACH_DOMINATED(child, tree, node)
			size -= tree->retained[child];
		histogram_count(histogram, id, 1, size);
		if (node >= covered[id]) {
			covered[id] = tree->end[node];
			histogram->classes.items[id].retained += tree->retained[node];
		}
	}
	histogram_rank(index, histogram);
	return NULL;
}
