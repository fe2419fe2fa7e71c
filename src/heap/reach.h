/*
 * The objects that references lead to from a set of roots, found without
 * recursion. An object also keeps its class alive, and a class what it has resolved.
 */
#pragma once

#include "heap/graph.h"

#define REACH_BATCH 64

struct reach {
	struct graph_reader reader;
	enum strength weakest; /* of the references that are followed */
	uint64_t *marks;       /* the set of item numbers */
	uint8_t *kept_classes; /* a byte per class */
	VECTOR(uint64_t) pending;

	/*
	 * While very many objects await their visit, they are noted here instead, with a bit for
	 * each slot of each chunk. A sweep then visits them by address, which spares the caches.
	 */
	uint64_t *deferred;
	uint64_t deferred_count;
	size_t swept; /* the word of `deferred` at which the sweep goes on */

	/* References wait here, so that their targets can be fetched from memory side by side. */
	uint64_t batch[REACH_BATCH];
	size_t batch_size;

	uint64_t lost; /* references from reached objects that lead to none */

	uint64_t objects; /* visited so far */
	uint64_t bytes;
};

#define AUTO_REACH AUTO(reach_free) struct reach

/* Starts a zeroed reach, to be freed even after an error. */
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
	return bits_has(reach->marks, graph_item_number(reach->reader.graph, i, item));
}

/* Whether the item that holds this address was reached. */
bool reach_holds(struct reach *reach, uint64_t address);
