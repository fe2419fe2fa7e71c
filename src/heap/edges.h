/* The references that keep objects alive, decoded into a plain graph of item numbers. */
#pragma once

#include "heap/digraph.h"
#include "heap/graph.h"

/* The target of a reference that leads to no object. */
#define LOST_EDGE (NO_ID - 1)

struct root_edge {
	uint32_t holder; /* a Thread object, or the vertex of all roots */
	uint32_t target; /* NO_ID once the root is set aside */
	bool approximate;
	bool is_guess; /* approximate, and may never have been a reference */
};

struct edges {
	/*
	 * A vertex for each item, and a last one for all roots. The edges of a root's holder end
	 * with an empty place for it, which edges_add_roots() fills.
	 */
	struct digraph graph;
	VECTOR(struct root_edge) roots; /* by holder */

	/* Sets of the items whose first edge is a soft reference, or a finalizer's. */
	uint64_t *soft;
	uint64_t *final;
};

/* Fills zeroed edges, which are to be freed even after an error. */
struct error *edges_decode(struct edges *edges, const struct graph *graph, unsigned jobs);
void edges_free(struct edges *edges);

void edges_add_roots(struct edges *edges);

static inline uint32_t vertex_of_roots(const struct edges *edges)
{
	return edges->graph.count - 1;
}

static inline enum strength first_edge_strength(const struct edges *edges, uint32_t item)
{
	return bits_has(edges->soft, item) ? SOFT : bits_has(edges->final, item) ? FINAL : STRONG;
}
