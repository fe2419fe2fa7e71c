/* Single fields of objects, by name. */
#ifndef JCOREADDR_HEAP_FIELDS_H
#define JCOREADDR_HEAP_FIELDS_H

#include "heap/graph.h"

/* NULL if there is none. A superclass's field wins, so that a subclass cannot hide it. */
const struct field_record *field_named(const struct graph *graph, const struct heap_item *object,
				       const char *name);

/* False if there is no such field, or it leads to no object. */
bool follow_field(struct graph_reader *reader, const struct heap_item *object, const char *name,
		  struct heap_item *target);

bool is_instance_of(const struct graph *graph, const struct heap_item *object,
		    const char *class_name);

#endif
