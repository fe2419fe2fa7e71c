/* Who refers to an object, and why it is alive. */
#pragma once

#include "heap/references.h"

/* One reference to an object, from a root or from another object. */
struct link {
	const struct root *root; /* if set, `from` and `reference` are zero */
	struct heap_item from;
	struct reference reference;
	struct heap_item to;
};

/* Gives false to end the search. */
typedef bool link_visitor(void *context, const struct link *link);

/*
 * Visits the roots that name an object, then the objects that do, dead ones too. The instances of a
 * class do not count as referrers of its mirror. Gives the number of links.
 */
uint64_t visit_referrers(const struct graph *graph, const struct heap_item *object,
			 link_visitor *visit, void *context);

struct root_path {
	VECTOR(uint64_t);        /* from the object back to the one that the root names */
	const struct root *root; /* NULL if no root leads to the object */
	uint64_t lost; /* references that lead nowhere, and may hide a path or a stronger one */
};

/*
 * Finds a shortest path among those of the strongest references. Fills a zeroed path, which is
 * to be freed with vector_free() even after an error.
 */
struct error *root_path_find(struct root_path *path, const struct graph *graph,
			     const struct heap_item *object);

/* The link into one of a path's objects. Step 0 is the one from the root. */
struct link root_path_link(struct graph_reader *reader, const struct root_path *path, size_t step);
