/* A directed graph of numbered vertices, which knows nothing of Java. */
#pragma once

#include <stdlib.h>

#include "base/id_map.h"

/* Leaves room for the values that stand for no vertex. */
#define MAX_VERTICES (UINT32_MAX - 2)
#define MAX_EDGES (UINT32_MAX - 2 * LOOKAHEAD)

/* How many steps ahead a loop starts the loads that it will need. */
#define LOOKAHEAD 32

/* The edges of vertex v are targets[first[v]] up to targets[first[v + 1]]. */
struct digraph {
	uint32_t count;
	uint32_t *first;
	uint32_t *targets; /* one that is not below `count` is no edge */
};

static inline void digraph_free(struct digraph *graph)
{
	free(graph->first);
	free(graph->targets);
	*graph = (struct digraph){ 0 };
}
