/* Finds the strings and primitive arrays that equal one seen before, byte for byte. */
#pragma once

#include "heap/fields.h"

/* A table of fixed size with one word for each distinct object: its address and part of a hash. */
struct twins {
	struct field_reader *fields;
	uint64_t *slots;
	uint64_t capacity;
	struct id_map
		long_arrays; /* as keys: those that a string has had; the owner checks `failed` */
};

/* Makes room for that many calls of twins_add(). False if memory ran out. */
bool twins_begin(struct twins *twins, struct field_reader *fields, uint64_t most);
void twins_free(struct twins *twins);

enum twin_verdict {
	TWIN_FIRST,
	TWIN_COPY,
	TWIN_UNREADABLE,
};

/* Takes a java.lang.String or a primitive array. A string is never the twin of an array. */
enum twin_verdict twins_add(struct twins *twins, const struct heap_item *object);
