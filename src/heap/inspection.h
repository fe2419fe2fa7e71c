/* A walk over the values of an object, and of the objects that it refers to, to a set depth. */
#pragma once

#include "heap/values.h"

#define MAX_INSPECT_DEPTH 32

struct inspection {
	uint64_t depth; /* levels of referenced objects that are opened too */
	uint64_t limit; /* on the elements of an array */
};

/* The inspected object, at level 0, or a field or an element of an object that is opened. */
struct member {
	unsigned level;
	const struct field_record *field; /* NULL for an element, and at level 0 */
	uint32_t declared_in;
	uint64_t element;
	struct value value;

	/* If the value is an object. */
	struct meaning meaning;
	bool is_array;
	bool is_opened; /* its members are visited before it is left */
	uint64_t elements_left_out;
};

struct member_visitor {
	bool (*enter)(void *context, struct member *member); /* false ends the walk early */
	void (*leave)(void *context, struct member *member);
	void *context;
};

/*
 * Each object is opened at most once. Inherited fields come first, and a class's static fields
 * before those of its mirror. Counts the values that cannot be read.
 */
struct error *inspect_object(const struct graph *graph, const struct heap_item *object,
			     struct inspection inspection, struct member_visitor visitor,
			     uint64_t *unreadable);
