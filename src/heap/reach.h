/*
 * The objects that references lead to from a set of roots, found without
 * recursion. An object also keeps its class alive, and a class what it has resolved.
 */
#pragma once

#include "heap/graph.h"

#define REACH_BATCH 64

struct reached {
	uint64_t object;
	uint64_t shape;
	uint64_t size;
};

struct reach {
	struct graph_reader reader;
	enum strength weakest;        /* of the references that are followed */
	VECTOR(uint64_t) first_items; /* by chunk: the number of items before it */
	uint8_t *marks;               /* a bit per item */
	uint8_t *kept_classes;        /* a byte per class */
	VECTOR(struct reached) pending;
	size_t first_pending;

	/* References wait here, so that their targets can be fetched from memory side by side. */
	struct {
		uint64_t target;
		uint32_t parent;
	} batch[REACH_BATCH];
	size_t batch_size;

	uint64_t lost; /* references from reached objects that lead to none */

	VECTOR(uint32_t) by_loader; /* the classes that only their loader was found to keep */

	/* A search with a goal goes breadth first, and keeps the way back. */
	uint64_t goal;            /* an object at which to stop, or 0 */
	VECTOR(uint64_t) trail;   /* every object reached, in order */
	VECTOR(uint32_t) parents; /* for each, the place that led to it, or NO_ID */
	uint32_t visiting;        /* a place in the trail */
	bool found_goal;
};

#define AUTO_REACH AUTO(reach_free) struct reach

/* Starts a zeroed reach, to be freed even after an error. Set `goal` first. */
struct error *reach_begin(struct reach *reach, const struct graph *graph, enum strength weakest);
void reach_free(struct reach *reach);

void reach_add(struct reach *reach, uint64_t address);

/* Follows references from what has been added. */
struct error *reach_spread(struct reach *reach);

enum root_choice {
	EXACT_ROOTS,
	ALL_ROOTS,
};

/* Spreads from the graph's roots, and so too from the classes of every loader that is reached. */
struct error *reach_from_roots(struct reach *reach, enum root_choice choice);

/*
 * What is surely alive: only loaded classes and Thread objects are roots, since stale words in
 * frames name dead objects.
 */
struct error *reach_surely_alive(struct reach *reach, const struct graph *graph);

/* Whether an item of the graph's i-th chunk was reached. */
static inline bool reach_has_item(const struct reach *reach, size_t i, const struct heap_item *item)
{
	uint64_t number = reach->first_items.items[i] + item->number;
	return reach->marks[number / 8] >> number % 8 & 1;
}

/* Whether the item that holds this address was reached. */
bool reach_holds(struct reach *reach, uint64_t address);
