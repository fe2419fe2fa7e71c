/* The values in an object's fields and elements, and what well-known objects stand for. */
#pragma once

#include "base/text.h"
#include "heap/graph.h"

enum value_kind {
	VALUE_MISSING,  /* the core lacks its bytes */
	VALUE_DANGLING, /* a reference that leads to no object */
	VALUE_FLAT,     /* a value object that lies in the field or array itself */
	VALUE_NULL,
	VALUE_OBJECT,
	VALUE_BOOLEAN, /* the primitive kinds come last */
	VALUE_CHAR,
	VALUE_INTEGER, /* a byte, short, int or long */
	VALUE_FLOAT,
	VALUE_DOUBLE,
};

struct value {
	enum value_kind kind;
	union {
		struct heap_item object;
		int64_t integer; /* a boolean and a char too */
		double real;
	};
};

/* The type is a Java type name, as in the index. */
struct value read_value(struct graph_reader *reader, uint64_t address, const char *type);

struct value read_reference_value(struct graph_reader *reader, uint64_t slot);

/* Why a value is not known, or NULL. */
static inline const char *value_fault(const struct value *value)
{
	if (value->kind == VALUE_DANGLING)
		return "the reference leads to no object";
	if (value->kind == VALUE_FLAT)
		return "flat values are not decoded";
	return value->kind == VALUE_MISSING ? "the core lacks it" : NULL;
}

bool is_box_class(const char *name);

#define LOST_STRING_FAULT "its characters cannot be read"

enum meaning_kind {
	MEANING_NONE,
	MEANING_BOX,
	MEANING_STRING,
	MEANING_BUILDER,     /* the text of a StringBuilder or a StringBuffer */
	MEANING_NAME,        /* of an enum constant, or of the type that a mirror stands for */
	MEANING_LOST_STRING, /* a String whose characters cannot be read */
};

/* What an object stands for, apart from its fields. */
struct meaning {
	enum meaning_kind kind;
	struct value boxed;
	struct text characters; /* of a string or a name, in modified UTF-8 */
	bool is_cut;            /* there are more characters */
};

#define AUTO_MEANING AUTO(meaning_free) struct meaning

/* Reads up to `most` characters. The caller checks `characters.failed` and frees the meaning. */
struct meaning read_meaning(struct graph_reader *reader, const struct heap_item *object,
			    uint64_t most);

/* The same for a StringBuilder or a StringBuffer. Any other object has no meaning. */
struct meaning read_builder_text(struct graph_reader *reader, const struct heap_item *object,
				 uint64_t most);

static inline void meaning_free(struct meaning *meaning)
{
	vector_free(&meaning->characters);
}

static inline bool meaning_is_known(const struct meaning *meaning)
{
	return meaning->kind != MEANING_NONE && meaning->kind != MEANING_LOST_STRING;
}

static inline uint64_t array_length(const struct class_record *class, const struct heap_item *array)
{
	return (array->range.end - array->range.start - shape_detail(array->shape) - class->size) /
	       class->element_size;
}
