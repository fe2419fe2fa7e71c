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

/* The strongest reference from one object to another, and a stored one before an implied one. */
struct link link_between(struct graph_reader *reader, const struct heap_item *from,
			 const struct heap_item *to);

/* The same facts as a record, which needs no graph to be shown or saved. */
struct step_record step_of_link(const struct graph *graph, const struct link *link);

static inline bool step_is(const struct step_record *step, enum reference_kind kind)
{
	return !(step->traits & STEP_FROM_ROOT) && step->kind == __builtin_ctz(kind);
}

/* Gives false to end the search. */
typedef bool link_visitor(void *context, const struct link *link);

/*
 * Visits the roots that name an object, then the objects that do, dead ones too. The instances of a
 * class do not count as referrers of its mirror. Gives the number of links.
 */
uint64_t visit_referrers(const struct graph *graph, const struct heap_item *object,
			 link_visitor *visit, void *context);
