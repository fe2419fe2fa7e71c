/* Single fields and elements of objects, by name or number. */
#ifndef JCOREADDR_HEAP_FIELDS_H
#define JCOREADDR_HEAP_FIELDS_H

#include "heap/graph.h"

/* The instance field of that name nearest to Object, which no subclass can hide; or NULL. */
const struct field_record *field_named(const struct graph *graph, const struct heap_item *object,
				       const char *name);

/* False if there is no such field, or it leads to no object. */
bool follow_field(struct graph_reader *reader, const struct heap_item *object, const char *name,
		  struct heap_item *target);

bool is_instance_of(const struct graph *graph, const struct heap_item *object,
		    const char *class_name);

static inline uint64_t array_length(const struct class_record *class, const struct heap_item *array)
{
	return (array->range.end - array->range.start - shape_detail(array->shape) - class->size) /
	       class->element_size;
}

#endif
