/* A walk over the values of an object, and of the objects that it refers to, to a set depth. */
#pragma once

#include "heap/field_path.h"
#include "heap/throwable.h"

#define MAX_INSPECT_DEPTH 32
#define BYTES_PER_ROW 16

struct inspection {
	uint64_t depth; /* levels of referenced objects that are opened too */
	uint64_t limit; /* on the elements of an array, and the entries of a collection */

	/* Objects of well-known classes are read for what they hold, or field by field, or both. */
	bool wants_contents;
	bool wants_all_fields;
};

enum member_role {
	MEMBER_INSPECTED,
	MEMBER_FIELD,
	MEMBER_ELEMENT, /* of an array, or of a collection other than a map */
	MEMBER_KEY,     /* its value follows it */
	MEMBER_VALUE,
};

/* The inspected value, at level 0, or a part of an object that is opened. */
struct member {
	unsigned level;
	enum member_role role;
	const struct field_record *field; /* also at level 0, if that is no object */
	uint32_t declared_in;
	uint64_t element; /* the position of an element or an entry */
	struct value value;

	/* If the value is an object. */
	struct meaning meaning;
	bool is_opened; /* its members are visited before it is left */
	bool is_collection;
	struct collection collection;

	/* The contents of an opened object. */
	struct throwable throwable; /* if its chain is not empty */
	bool has_bytes;
	struct text bytes; /* the start of a byte[] */
};

enum group_kind {
	GROUP_FIELDS,
	GROUP_ELEMENTS,
	GROUP_ENTRIES,
};

/* The members of one kind. The counts are set when the group ends. */
struct member_group {
	enum group_kind kind;
	const struct member *owner;
	uint64_t left_out;
	struct collection_census census; /* of entries */
};

struct member_visitor {
	bool (*enter)(void *context, struct member *member); /* false ends the walk early */
	void (*leave)(void *context, struct member *member);
	void (*begin_group)(void *context, const struct member_group *group);
	void (*end_group)(void *context, const struct member_group *group);
	void *context;
};

struct inspection_faults {
	uint64_t values;      /* that cannot be read */
	uint64_t collections; /* that fail their check */
};

/*
 * Each object is opened at most once, and with `wants_all_fields` once more among the entries of
 * collections. Inherited fields come first, and a class's static fields before those of its mirror.
 */
struct error *inspect_value(const struct graph *graph, const struct named_value *place,
			    struct inspection inspection, struct member_visitor visitor,
			    struct inspection_faults *faults);
