/*
 * Of two regions the one that starts later answers, so a mapping that starts inside the heap, a
 * stack or a module would hide it. A sweep over the known regions cuts such starts off.
 */
#pragma once

#include "model/model.h"

struct sweep {
	VECTOR(struct range) known; /* ascending */
	size_t next;
	uint64_t covered; /* the furthest end of those before `next` */
};

/* Takes the model's regions as they are now. */
void sweep_begin(struct sweep *sweep, const struct model *model);

/* Cuts off the start of a mapping that lies in a known region. Mappings come in ascending order. */
struct range past_known(struct sweep *sweep, struct range range);

void sweep_end(struct sweep *sweep, struct model *model);
