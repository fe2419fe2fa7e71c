/* The search for dominators, against their definition and on the shapes that make others slow. */
#include <string.h>

#include "base/cleanup.h"
#include "base/numbers.h"
#include "heap/dominator_search.h"
#include "unit.h"

#define MOST_VERTICES 48
#define MOST_DEGREE 40

struct small_graph {
	uint32_t count;
	uint32_t root;
	uint32_t first[MOST_VERTICES + 1];
	uint32_t targets[MOST_VERTICES * MOST_DEGREE];
};

static void dominance_free(struct dominance *found)
{
	free(found->node_of_vertex);
	free(found->dominator);
	free(found->end);
}

static struct digraph new_digraph(uint32_t count, uint32_t edges)
{
	struct digraph graph = { count, calloc(count + 1UL, sizeof(uint32_t)),
				 calloc(edges + 1UL, sizeof(uint32_t)) };
	assert_true(graph.first && graph.targets);
	return graph;
}

/* Edges to near vertices make deep trees; a dense graph is reversed in several rounds. */
static void make_random(struct small_graph *graph)
{
	graph->count = 1 + random_below(MOST_VERTICES);
	graph->root = random_below(graph->count);
	uint32_t degree = random_below(8) ? 3 + random_below(3) : MOST_DEGREE;
	uint32_t span = random_below(2) ? graph->count : 5, edges = 0;
	for (uint32_t vertex = 0; vertex < graph->count; vertex++) {
		graph->first[vertex] = edges;
		for (uint32_t left = random_below(degree); left; left--)
			graph->targets[edges++] =
				random_below(20)
					? (vertex + graph->count - 1 + random_below(span)) %
						  graph->count
					: NO_ID;
	}
	graph->first[graph->count] = edges;
}

/* A bit for each vertex that the root leads to once `removed` is taken away. */
static uint64_t reached_without(const struct small_graph *graph, uint32_t removed)
{
	uint64_t reached = (uint64_t)(removed != graph->root) << graph->root % 64;
	for (uint64_t done = 0; done != reached;) {
		uint32_t vertex = __builtin_ctzll(reached & ~done);
		done |= UINT64_C(1) << vertex;
		for (uint32_t edge = graph->first[vertex]; edge < graph->first[vertex + 1]; edge++)
			if (graph->targets[edge] != NO_ID && graph->targets[edge] != removed)
				reached |= UINT64_C(1) << graph->targets[edge];
	}
	return reached;
}

static void check_by_removal(const struct small_graph *graph, const struct dominance *found)
{
	uint64_t alive = reached_without(graph, NO_ID);
	assert_int_equal(found->count, __builtin_popcountll(alive));
	for (uint32_t above = 0; above < graph->count; above++) {
		uint32_t node = found->node_of_vertex[above];
		assert_int_equal(node != NO_ID, alive >> above & 1);
		uint64_t dominated = 0;
		for (uint32_t below = 0; node != NO_ID && below < graph->count; below++)
			if (found->node_of_vertex[below] >= node &&
			    found->node_of_vertex[below] < found->end[node])
				dominated |= UINT64_C(1) << below;
		assert_int_equal(dominated, alive & ~reached_without(graph, above));
	}
	assert_int_equal(found->dominator[0], NO_ID);
	for (uint32_t node = 1; node < found->count; node++) {
		uint32_t nearest = node - 1;
		while (found->end[nearest] <= node)
			nearest--;
		assert_int_equal(found->dominator[node], nearest);
	}
}

TEST(random_graphs_meet_the_definition)
{
	for (int i = 0; i < 4000; i++) {
		struct small_graph small = { 0 };
		make_random(&small);
		struct digraph graph = new_digraph(small.count, small.first[small.count]);
		memcpy(graph.first, small.first, (small.count + 1) * sizeof(uint32_t));
		memcpy(graph.targets, small.targets, small.first[small.count] * sizeof(uint32_t));
		AUTO(dominance_free) struct dominance found = { 0 };
		assert_null(find_dominators(&graph, small.root, &found));
		check_by_removal(&small, &found);
	}
}

#define LONG 500000

/* As a LinkedList: the root names both ends, so it alone dominates each link. */
TEST(a_doubly_linked_list_is_flat)
{
	struct digraph graph = new_digraph(LONG, 2 * LONG);
	for (uint32_t vertex = 0; vertex < LONG; vertex++) {
		graph.targets[graph.first[vertex]] = (vertex + 1) % LONG;
		graph.targets[graph.first[vertex] + 1] = (vertex + LONG - 1) % LONG;
		graph.first[vertex + 1] = graph.first[vertex] + 2;
	}
	AUTO(dominance_free) struct dominance found = { 0 };
	assert_null(find_dominators(&graph, 0, &found));
	assert_int_equal(found.count, LONG);
	for (uint32_t node = 1; node < LONG; node++)
		assert_int_equal(found.dominator[node], 0);
}

/* A chain ends in leaves that the root names too. Plain Semi-NCA climbs the chain for each leaf. */
TEST(leaves_below_a_long_chain_take_no_quadratic_time)
{
	struct digraph graph = new_digraph(2 * LONG, 3 * LONG);
	uint32_t edges = 0;
	for (uint32_t vertex = 0; vertex < 2 * LONG; vertex++) {
		if (vertex + 1 < LONG)
			graph.targets[edges++] = vertex + 1;
		for (uint32_t leaf = 0; (!vertex || vertex + 1 == LONG) && leaf < LONG; leaf++)
			graph.targets[edges++] = LONG + leaf;
		graph.first[vertex + 1] = edges;
	}
	AUTO(dominance_free) struct dominance found = { 0 };
	assert_null(find_dominators(&graph, 0, &found));
	for (uint32_t vertex = 1; vertex < 2 * LONG; vertex++)
		assert_int_equal(found.dominator[found.node_of_vertex[vertex]],
				 vertex < LONG ? found.node_of_vertex[vertex - 1] : 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_graphs_meet_the_definition),
		cmocka_unit_test(a_doubly_linked_list_is_flat),
		cmocka_unit_test(leaves_below_a_long_chain_take_no_quadratic_time),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
