/* The histogram of the objects that the roots keep alive. */
#pragma once

#include "heap/graph.h"
#include "query/histogram.h"

struct live_doubts {
	uint64_t objects;         /* counted, but kept only by approximate roots */
	uint64_t bytes;           /* of those objects */
	uint64_t lost_references; /* lead to no object, and may hide live ones */
};

/* Fills a zeroed histogram, which is to be freed even after an error. */
struct error *live_histogram_take(const struct graph *graph, struct histogram *histogram,
				  struct live_doubts *doubts);
