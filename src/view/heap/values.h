/* The values of an object, as `inspect` shows them. */
#ifndef JCOREADDR_VIEW_HEAP_VALUES_H
#define JCOREADDR_VIEW_HEAP_VALUES_H

#include "emit/output.h"
#include "heap/graph.h"

#define MAX_INSPECT_DEPTH 32

struct inspection {
	unsigned depth; /* levels of referenced objects that are opened too */
	uint64_t limit; /* on the elements of an array */
};

/* In text or JSON. Gives the number of values that could not be read. */
uint64_t write_object(struct output *output, const struct graph *graph,
		      const struct heap_item *object, struct inspection inspection);

#endif
