/* Leak suspects as plain records, which a search of a core gives and a report's index keeps. */
#pragma once

#include "index/index.h"

struct leaks {
	bool were_sought; /* else the rest is empty */
	struct leak_search_record search;
	VECTOR(struct suspect_record) suspects; /* largest first */
	VECTOR(struct step_record) steps;
};

#define AUTO_LEAKS AUTO(leaks_free) struct leaks

/* Fills zeroed leaks with those that an index keeps, if any. Their steps are then all in range. */
struct error *leaks_load(struct leaks *leaks, const struct index *index);
void leaks_free(struct leaks *leaks);

/* NULL for NO_ID. */
static inline const struct step_record *leaks_step(const struct leaks *leaks, uint32_t id)
{
	return id == NO_ID ? NULL : &leaks->steps.items[id];
}
