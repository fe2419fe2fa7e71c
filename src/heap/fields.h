/*
 * Reads the fields of the JDK's own classes by name. A read takes the result of the one before it,
 * and what is not an object has no fields, so a chain of reads is checked once, at its end.
 */
#pragma once

#include "heap/values.h"

/* Set `reader.graph` and zero the rest. The owner checks `ids.failed`. */
struct field_reader {
	struct graph_reader reader;
	struct id_map ids; /* of fields, by class and name */
};

#define AUTO_FIELD_READER AUTO(field_reader_free) struct field_reader

static inline void field_reader_free(struct field_reader *fields)
{
	id_map_free(&fields->ids);
}

static inline struct value object_value(const struct heap_item *object)
{
	return (struct value){ VALUE_OBJECT, .object = *object };
}

static inline bool is_same_object(struct value a, struct value b)
{
	return a.kind == VALUE_OBJECT && b.kind == VALUE_OBJECT &&
	       a.object.range.start == b.object.range.start;
}

/* Whether a value is an instance of that class or of a subclass. */
bool is_instance(const struct graph *graph, struct value value, const char *class_name);

/*
 * The object as an instance of that superclass, whose fields a subclass then cannot hide.
 * VALUE_MISSING if it is no such instance.
 */
struct value cast_value(const struct graph *graph, struct value value, const char *class_name);

/*
 * An instance field of the class or its nearest superclass that has one, or NULL. The name is a
 * string literal, since its address is the key by which the field is remembered.
 */
const struct field_record *field_called(struct field_reader *fields, uint32_t class_id,
					const char *name);

bool has_field(struct field_reader *fields, struct value object, const char *name);

/* VALUE_MISSING if there is no such field. */
struct value field_value(struct field_reader *fields, struct value object, const char *name);

/* An integer field that cannot be negative, or -1. */
int64_t field_count(struct field_reader *fields, struct value object, const char *name);

/* A static field that the class itself declares. */
struct value static_value(struct field_reader *fields, uint32_t class_id, const char *name);

/* The same by the name of a class that only the JDK can define. Both names are literals. */
struct value jdk_static_value(struct field_reader *fields, const char *class, const char *name);

/* 0 unless it is an array. */
uint64_t element_count(const struct graph *graph, struct value array);

/* VALUE_MISSING outside the array. */
struct value element_value(struct field_reader *fields, struct value array, uint64_t i);

/* The addresses of an array's elements. */
struct range element_range(const struct graph *graph, const struct heap_item *array);
