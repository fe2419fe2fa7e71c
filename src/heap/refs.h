/* Who refers to an object, and why it is alive. */
#ifndef JCOREADDR_HEAP_REFS_H
#define JCOREADDR_HEAP_REFS_H

#include "emit/output.h"
#include "heap/roots.h"

/* The roots that name it, then the objects that do, dead ones too. Gives how many. */
uint64_t write_referrers(struct output *output, const struct graph *graph,
			 const struct roots *roots, const struct heap_item *object);

struct path_outcome {
	bool found;
	uint64_t lost; /* references that lead nowhere, and may hide a chain or a stronger one */
};

/* A shortest chain of the strongest references that lead to it, root first; nothing if none do. */
struct error *write_path(struct output *output, const struct graph *graph,
			 const struct roots *roots, const struct heap_item *object,
			 struct path_outcome *outcome);

#endif
