/* Where the header, fields and padding of a class's instances lie. Strings belong to the index. */
#pragma once

#include "base/cleanup.h"
#include "index/index.h"

#define ARRAY_LENGTH_SIZE 4

struct placed_field {
	const char *name;
	const char *type;
	const char *declared_in;
	uint32_t offset;
	uint32_t size;
	uint32_t order; /* its place in the class file that declares it */
	bool is_static;
	bool injected;
	bool is_volatile;
	bool inherited;
};

struct field_list {
	VECTOR(struct placed_field);
};

/*
 * Adds the fields of a class in the order of their declaration, then the instance fields of each
 * superclass. A superclass's static fields lie in its own java.lang.Class object.
 */
void list_fields(const struct index *index, uint32_t class_id, struct field_list *fields);

struct layout {
	const struct class_record *class;
	const char *name;
	const char *element_type; /* NULL unless an array */
	uint32_t header;
	uint64_t size;            /* of an instance, or of an empty array */
	struct field_list fields; /* by offset, instance fields first */
	VECTOR(struct range) holes;
};

#define AUTO_LAYOUT AUTO(layout_free) struct layout

/* Fills a zeroed layout, which is to be freed even after an error. */
struct error *layout_read(const struct index *index, uint32_t class_id, struct layout *layout);
void layout_free(struct layout *layout);
