/*
 * The objects that references lead to from a set of roots, found without
 * recursion. An object also keeps its class alive, and a class what it has resolved.
 */
#ifndef JCOREADDR_HEAP_REACH_H
#define JCOREADDR_HEAP_REACH_H

#include "heap/roots.h"

#define REACH_BATCH 64

struct reached {
	uint64_t object;
	uint64_t shape;
	uint64_t size;
};

/* For a search that wants the way back: every object reached, after the one that led to it. */
struct trail {
	VECTOR(uint64_t) objects;
	VECTOR(uint32_t) parents; /* NO_ID for a root */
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

	struct trail *trail; /* may be NULL; with one, the search goes breadth first */
	uint32_t visiting;   /* a place in the trail */
	uint64_t goal;       /* an object at which to stop, or 0 */
	bool found_goal;
};

/* Starts a zeroed reach, to be freed even after an error. Set `trail` and `goal` first. */
struct error *reach_begin(struct reach *reach, const struct graph *graph, enum strength weakest);
void reach_free(struct reach *reach);

void reach_add(struct reach *reach, uint64_t address);

/* Follows references from what has been added. */
struct error *reach_spread(struct reach *reach);

/* Adds the roots and spreads, and so too from the classes of every loader that is reached. */
struct error *reach_from_roots(struct reach *reach, const struct roots *roots);

/* The same without the approximate roots. reach_from_roots() may follow. */
struct error *reach_from_exact_roots(struct reach *reach, const struct roots *roots);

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

#endif
