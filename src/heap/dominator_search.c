/*
 * The Semi-NCA algorithm of Georgiadis, Tarjan and Werneck: number the vertices depth first, find
 * each one's semidominator, and derive its dominator from that. Until the last step, a vertex goes
 * by its depth-first number.
 */
#include "heap/dominator_search.h"

#include <string.h>

#include "base/cleanup.h"
#include "base/large_array.h"
#include "base/numbers.h"
#include "base/search.h"

/* While edges are reversed, this many a vertex may exist in both directions. */
#define SPARE_EDGES_PER_VERTEX 2
#define MAX_REVERSAL_ROUNDS 32

/* About how many shortcuts extend_all() handles in the time of one step that misses the cache. */
#define SHORTCUTS_PER_STEP 16

struct search {
	struct digraph *graph;
	uint32_t count;    /* of the vertices that are reached */
	uint32_t *number;  /* by vertex, or NO_ID */
	uint32_t *parent;  /* in the depth-first tree */
	uint32_t *sources; /* of the edges outside that tree, grouped by target */

	/* Holds in turn where each one's sources end, its semidominator, and its dominator. */
	uint32_t *found;
};

static void release(uint32_t **array)
{
	free(*array);
	*array = NULL;
}

static void search_free(struct search *search)
{
	digraph_free(search->graph);
	free(search->number);
	free(search->parent);
	free(search->sources);
	free(search->found);
}

/* A vertex whose edges are being followed. */
struct visit {
	uint32_t vertex;
	uint32_t next_edge;
};

static inline bool skip_to_unseen(const struct digraph *graph, const uint64_t *seen,
				  struct visit *visit)
{
	for (uint32_t end = graph->first[visit->vertex + 1]; visit->next_edge < end;
	     visit->next_edge++) {
		uint32_t target = graph->targets[visit->next_edge];
		if (target < graph->count && !bits_has(seen, target))
			return true;
	}
	return false;
}

/*
 * A step of the search waits for memory twice: for where a vertex's edges are, and then for those.
 * A copy of its first targets, which needs no such lookup, lets the next step's wait begin early.
 * It is only a hint, so it may hold the targets of later vertices.
 */
struct hint {
	uint32_t targets[2];
};

static struct hint *new_hints(const struct digraph *graph)
{
	struct hint *hints = LARGE_ARRAY(struct hint, graph->count);
	uint32_t total = graph->first[graph->count];
	for (uint32_t vertex = 0; hints && vertex < graph->count; vertex++)
		if (graph->first[vertex] + COUNT_OF(hints->targets) <= total)
			memcpy(&hints[vertex], &graph->targets[graph->first[vertex]],
			       sizeof(*hints));
	return hints;
}

ALWAYS_INLINE void prefetch_next_steps(const struct digraph *graph, const struct hint *hints,
				       uint32_t vertex)
{
	for (size_t i = 0; i < COUNT_OF(hints->targets); i++) {
		uint32_t target = MIN(hints[vertex].targets[i], graph->count);
		__builtin_prefetch(&graph->first[target]);
		__builtin_prefetch(&hints[target]);
	}
}

/* Removes the edges that it follows, since `parent` stands for them. */
static bool number_depth_first(struct search *search, uint32_t root)
{
	const struct digraph graph = *search->graph;
	uint32_t *number = search->number = LARGE_ARRAY(uint32_t, graph.count);
	uint32_t *parent = search->parent = LARGE_ARRAY(uint32_t, graph.count);
	AUTO_FREE struct visit *stack = LARGE_ARRAY(struct visit, graph.count);
	AUTO_FREE struct hint *hints = new_hints(&graph);
	AUTO_FREE uint64_t *seen = bits_new(graph.count); /* small enough to stay in the cache */
	if (!number || !parent || !stack || !hints || !seen)
		return false;
	memset(number, 0xff, graph.count * sizeof(*number));
	uint32_t count = 0, depth = 0;
	for (uint32_t vertex = root;;) {
		prefetch_next_steps(&graph, hints, vertex);
		bits_add(seen, vertex);
		number[vertex] = count++;
		struct visit visit = { vertex, graph.first[vertex] };
		while (!skip_to_unseen(&graph, seen, &visit)) {
			if (!depth) {
				search->count = count;
				return true;
			}
			visit = stack[--depth];
			struct visit soon = stack[depth - MIN(depth, LOOKAHEAD / 2)];
			__builtin_prefetch(&graph.first[soon.vertex + 1]);
			__builtin_prefetch(&graph.targets[soon.next_edge]);
		}
		parent[count] = visit.vertex == vertex ? count - 1 : number[visit.vertex];
		vertex = graph.targets[visit.next_edge];
		graph.targets[visit.next_edge++] = NO_ID;
		if (skip_to_unseen(&graph, seen, &visit))
			stack[depth++] = visit;
	}
}

static void shrink_targets(struct digraph *graph, uint32_t count)
{
	graph->first[graph->count] = count;
	graph->targets =
		realloc(graph->targets, (count + 1UL) * sizeof(uint32_t)) ?: graph->targets;
}

/* Keeps the edges between reached vertices, names their targets by number, and counts those. */
static void keep_remaining_edges(struct search *search)
{
	struct digraph *graph = search->graph;
	const uint32_t count = graph->count, total = graph->first[count], *number = search->number;
	uint32_t *first = graph->first, *targets = graph->targets, kept = 0;
	for (uint32_t vertex = 0; vertex < count; vertex++) {
		uint32_t edge = first[vertex], end = first[vertex + 1];
		first[vertex] = kept;
		for (; edge < end && number[vertex] != NO_ID; edge++) {
			if (edge + LOOKAHEAD < total && targets[edge + LOOKAHEAD] < count)
				__builtin_prefetch(&number[targets[edge + LOOKAHEAD]]);
			if (targets[edge] < count)
				targets[kept++] = number[targets[edge]];
		}
	}
	for (uint32_t edge = 0; edge < kept; edge++) {
		if (edge + LOOKAHEAD < kept)
			__builtin_prefetch(&search->found[targets[edge + LOOKAHEAD]]);
		search->found[targets[edge]]++;
	}
	shrink_targets(graph, kept);
}

/* Moves the edges whose place in `sources` lies before a limit. No later target has such a place.
 */
static void reverse_some_edges(struct search *search, uint32_t limit, uint32_t last_target)
{
	struct digraph *graph = search->graph;
	const uint32_t count = graph->count, total = graph->first[count];
	uint32_t *first = graph->first, *targets = graph->targets, *place = search->found, kept = 0;
	for (uint32_t vertex = 0; vertex < count; vertex++) {
		uint32_t edge = first[vertex], end = first[vertex + 1];
		first[vertex] = kept;
		for (; edge < end; edge++) {
			if (edge + LOOKAHEAD < total && targets[edge + LOOKAHEAD] <= last_target)
				__builtin_prefetch(&place[targets[edge + LOOKAHEAD]]);
			uint32_t soon = edge + LOOKAHEAD / 2;
			if (soon < total && targets[soon] <= last_target)
				__builtin_prefetch(&search->sources[place[targets[soon]]]);
			uint32_t target = targets[edge];
			if (target <= last_target && place[target] < limit)
				search->sources[place[target]++] = search->number[vertex];
			else
				targets[kept++] = target;
		}
	}
	shrink_targets(graph, kept);
}

/*
 * A graph with many edges is reversed in rounds, each of which gives back the memory of the edges
 * that it has moved. The pages of `sources` take no memory before they are written.
 */
static bool reverse_edges(struct search *search)
{
	struct digraph *graph = search->graph;
	uint32_t *place = search->found = LARGE_ARRAY(uint32_t, search->count);
	if (!place)
		return false;
	keep_remaining_edges(search);
	uint32_t total = 0;
	for (uint32_t target = 0; target < search->count; target++) {
		total += place[target];
		place[target] = total - place[target];
	}
	search->sources = LARGE_ARRAY(uint32_t, total);
	if (!search->sources)
		return false;
	uint64_t step =
		MAX((uint64_t)graph->count * SPARE_EDGES_PER_VERTEX, total / MAX_REVERSAL_ROUNDS);
	for (uint32_t limit = 0, last_target = 0; limit < total;) {
		limit = MIN(limit + step, total);
		while (last_target + 1 < search->count && place[last_target + 1] < limit)
			last_target++;
		reverse_some_edges(search, limit, last_target);
	}
	digraph_free(graph);
	return true;
}

/* A shortcut up the depth-first tree, with the least semidominator that it passes. */
struct shortcut {
	uint32_t ancestor;
	uint32_t least;
};

static inline void extend(struct shortcut *own, const struct shortcut *shortcuts)
{
	struct shortcut next = shortcuts[own->ancestor];
	*own = (struct shortcut){ next.ancestor, MIN(own->least, next.least) };
}

/* Makes every path one step long. This goes through memory in order, unlike the paths. */
static void extend_all(struct shortcut *shortcuts, uint32_t current, uint32_t count)
{
	for (uint32_t vertex = current + 1; vertex < count; vertex++)
		if (shortcuts[vertex].ancestor > current)
			extend(&shortcuts[vertex], shortcuts);
}

/* Of a vertex and its ancestors after `current`, the least semidominator. Halves their way. */
static inline uint32_t least_on_path(struct shortcut *shortcuts, uint32_t vertex, uint32_t current,
				     uint64_t *steps)
{
	uint32_t least = vertex;
	for (uint32_t i = 0; vertex > current; i++) {
		struct shortcut *own = &shortcuts[vertex];
		if (own->ancestor > current)
			extend(own, shortcuts);
		least = MIN(least, own->least);
		vertex = own->ancestor;
		*steps += i > 0;
	}
	return least;
}

static bool find_semidominators(struct search *search)
{
	AUTO_FREE struct shortcut *shortcuts = LARGE_ARRAY(struct shortcut, search->count);
	if (!shortcuts)
		return false;
	const uint32_t *sources = search->sources, count = search->count;
	uint32_t edge = search->found[count - 1];
	uint64_t steps = 0; /* beyond the first of each path, which is prefetched */
	for (uint32_t current = count - 1; current; current--) {
		uint32_t least = search->parent[current];
		for (uint32_t start = search->found[current - 1]; edge > start;) {
			if (--edge >= LOOKAHEAD) {
				__builtin_prefetch(&shortcuts[sources[edge - LOOKAHEAD]]);
				uint32_t soon = sources[edge - LOOKAHEAD / 2];
				__builtin_prefetch(&shortcuts[shortcuts[soon].ancestor]);
			}
			uint32_t candidate =
				least_on_path(shortcuts, sources[edge], current, &steps);
			least = MIN(least, candidate);
			if (steps * SHORTCUTS_PER_STEP > count - current) {
				extend_all(shortcuts, current, count);
				steps = 0;
			}
		}
		shortcuts[current] = (struct shortcut){ search->parent[current], least };
		search->found[current] = least;
	}
	release(&search->sources);
	return true;
}

/*
 * A vertex's dominator is the last of its parent's dominators that is not after its semidominator.
 * Climbing to it would take quadratic time on a doubly linked list. So `chain` holds the dominators
 * of the vertex at hand, root first, for a binary search. Each vertex replaces one entry, which is
 * put back when the depth-first order leaves that vertex.
 */
static bool find_immediate_dominators(struct search *search)
{
	AUTO_FREE uint32_t *chain = LARGE_ARRAY(uint32_t, search->count);
	AUTO_FREE uint32_t *depth = LARGE_ARRAY(uint32_t, search->count);
	AUTO_FREE uint32_t *replaced = LARGE_ARRAY(uint32_t, search->count);
	if (!chain || !depth || !replaced)
		return false;
	for (uint32_t current = 1; current < search->count; current++) {
		uint32_t parent = search->parent[current], semidominator = search->found[current];
		for (uint32_t left = current - 1; left != parent; left = search->parent[left])
			chain[depth[left]] = replaced[left];
		uint32_t place = semidominator == parent
					 ? depth[parent] + 1
					 : FIRST_INDEX_WHERE(i, depth[parent] + 1UL,
							     chain[i] > semidominator);
		search->found[current] = chain[place - 1];
		depth[current] = place;
		replaced[current] = chain[place];
		chain[place] = current;
	}
	release(&search->parent);
	return true;
}

static bool number_in_preorder(struct search *search, uint32_t vertices, struct dominance *result)
{
	const uint32_t count = result->count = search->count, *dominator = search->found;
	AUTO_FREE uint32_t *node = LARGE_ARRAY(uint32_t, count);
	/* First how many others a vertex dominates, then the last node given out among those. */
	AUTO_FREE uint32_t *last = LARGE_ARRAY(uint32_t, count);
	result->dominator = LARGE_ARRAY(uint32_t, count);
	result->end = LARGE_ARRAY(uint32_t, count);
	if (!node || !last || !result->dominator || !result->end)
		return false;
	for (uint32_t i = count - 1; i; i--)
		last[dominator[i]] += last[i] + 1;
	last[0] = 0;
	result->dominator[0] = NO_ID;
	result->end[0] = count;
	for (uint32_t i = 1; i < count; i++) {
		node[i] = last[dominator[i]] + 1;
		last[dominator[i]] = node[i] + last[i];
		result->dominator[node[i]] = node[dominator[i]];
		result->end[node[i]] = node[i] + last[i] + 1;
		last[i] = node[i];
	}
	uint32_t *number = result->node_of_vertex = search->number;
	search->number = NULL;
	for (uint32_t vertex = 0; vertex < vertices; vertex++)
		if (number[vertex] != NO_ID)
			number[vertex] = node[number[vertex]];
	return true;
}

struct error *find_dominators(struct digraph *graph, uint32_t root, struct dominance *result)
{
	AUTO(search_free) struct search search = { .graph = graph };
	uint32_t vertices = graph->count;
	bool is_done = number_depth_first(&search, root) && reverse_edges(&search) &&
		       find_semidominators(&search) && find_immediate_dominators(&search) &&
		       number_in_preorder(&search, vertices, result);
	return is_done ? NULL : error_out_of_memory();
}
