/* Leaves only the strongest chains to each object in a heap's edges. */
#pragma once

#include "heap/edges.h"

struct chain_doubts {
	uint64_t *sure; /* the set of items that exact roots keep alive; the caller frees it */
	uint64_t lost;  /* references from live objects that lead to none */

	/* The items for which a guessed root was set aside, as a better chain leads to them. */
	VECTOR(uint32_t) disputed;
};

/* Call it before edges_add_roots(). What was alive stays alive. */
struct error *keep_strongest_chains(struct edges *edges, struct chain_doubts *doubts);
