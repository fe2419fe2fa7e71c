/* Finds the dominators in a plain graph, without recursion, in time O(m log n) for any shape. */
#pragma once

#include "base/error.h"
#include "heap/digraph.h"

/* The nodes are the vertices that the root leads to, in the tree's preorder; the root is node 0. */
struct dominance {
	uint32_t count;
	uint32_t *node_of_vertex; /* NO_ID if it is not reached */
	uint32_t *dominator;      /* by node: the immediate one; NO_ID for the root */
	uint32_t *end;            /* by node: the first later one that it does not dominate */
};

/*
 * Consumes the graph, to reuse its memory: the peak is 28 bytes a vertex and 4 an edge. Fills a
 * zeroed result, whose arrays the caller frees even after an error.
 */
struct error *find_dominators(struct digraph *graph, uint32_t root, struct dominance *result);
