/*
 * The dominator tree of the live objects. An object dominates another if every chain from a root
 * to the other passes through it; its retained size is its own and that of all that it dominates.
 *
 * The tree has exactly the objects that `histo --live` counts. Three rules say who holds them:
 * - What a thread's frames, handles and locks refer to is held by that thread's Thread object.
 * - The classes of the JDK's own loaders, which are never unloaded, are top-level nodes.
 * - Only the strongest chains to an object count. A soft reference or a finalizer holds an object
 *   only if no stronger chain leads to it, and so does a word that was only guessed to be a root.
 */
#pragma once

#include "heap/live.h"

/* The node that stands for all roots. It is no object; its children are the top-level nodes. */
#define ROOT_NODE 0

/*
 * Nodes are numbered in preorder: node n dominates exactly the nodes from n up to end[n], so a
 * dominator has a lower number than what it dominates. Takes 28 bytes an object.
 */
struct dominators {
	const struct graph *graph;
	uint32_t count; /* of nodes: the live objects and ROOT_NODE */

	/* By node. */
	uint32_t *dominator; /* the immediate one; NO_ID for ROOT_NODE */
	uint32_t *end;
	uint64_t *retained; /* in bytes; ROOT_NODE's is the size of the live heap */
	uint32_t *class_id; /* NO_ID for ROOT_NODE */
	uint32_t *item;     /* see graph_item_number() */

	/* The set of nodes whose retained size depends on whether an approximate root is one. */
	uint64_t *doubtful;

	uint32_t *node_of_item; /* NO_ID for a gap or a dead object */
	struct live_doubts doubts;
};

#define AUTO_DOMINATORS AUTO(dominators_free) struct dominators

/*
 * Fills a zeroed tree, which is to be freed even after an error. The graph must have its roots.
 * Uses up to `jobs` threads.
 */
struct error *dominators_build(struct dominators *tree, const struct graph *graph, unsigned jobs);

/* Leaves a zeroed tree, so that its memory can be given back early. */
void dominators_free(struct dominators *tree);

/* The node of the object that holds an address; NO_ID if no live object does. */
uint32_t dominators_node_at(const struct dominators *tree, uint64_t address);

/* The object of any node but ROOT_NODE. This searches; a pass over all nodes uses the arrays. */
struct heap_item dominators_object(const struct dominators *tree, uint32_t node);

/* Visits the nodes that a node immediately dominates, in no particular order. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is a declarator */
#define FOR_EACH_DOMINATED(child, tree, node)                                                      \
	for (uint32_t child = (node) + 1; child < (tree)->end[node]; child = (tree)->end[child])
/* NOLINTEND(bugprone-macro-parentheses) */

struct node_list {
	VECTOR(uint32_t) nodes;
	uint64_t omitted;       /* the nodes beyond the limit */
	uint64_t omitted_bytes; /* that those retain */
};

/*
 * Fills a zeroed list with up to `limit` of the nodes that a node immediately dominates: the
 * largest first, and equals by address. The caller frees `nodes`, even after an error.
 */
struct error *dominators_largest(const struct dominators *tree, uint32_t node, uint64_t limit,
				 struct node_list *list);

/*
 * Fills a zeroed histogram of the live objects, ranked by what their classes retain. It is to be
 * freed even after an error.
 */
struct error *dominators_histogram(const struct dominators *tree, struct histogram *histogram);
