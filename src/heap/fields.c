#include "heap/fields.h"

/* A superclass has a lower id. */
#define FOR_EACH_ANCESTOR(id, index, first)                                                        \
	for (uint32_t id = (first), below = NO_ID; (id) < below;                                   \
	     below = (id), (id) = index_class(index, id)->super)

const struct field_record *field_named(const struct graph *graph, const struct heap_item *object,
				       const char *name)
{
	const struct index *index = graph->index;
	const struct field_record *found = NULL;
	FOR_EACH_ANCESTOR(id, index, shape_class(object->shape))
	{
		const struct class_record *class = index_class(index, id);
		for (uint32_t i = 0; i < class->field_count; i++) {
			const struct field_record *field =
				index_field(index, class->first_field + i);
			if (!(field->traits & FIELD_STATIC) &&
			    !strcmp(index_string(index, field->name), name))
				found = field;
		}
	}
	return found;
}

bool follow_field(struct graph_reader *reader, const struct heap_item *object, const char *name,
		  struct heap_item *target)
{
	const struct field_record *field = field_named(reader->graph, object, name);
	struct reference reference = { .slot = object->range.start + (field ? field->offset : 0) };
	return field && field->traits & FIELD_REFERENCE && graph_read_slot(reader, &reference) &&
	       graph_object(reader, reference.target, target);
}

bool is_instance_of(const struct graph *graph, const struct heap_item *object,
		    const char *class_name)
{
	const struct index *index = graph->index;
	FOR_EACH_ANCESTOR(id, index, shape_class(object->shape))
	if (!strcmp(index_string(index, index_class(index, id)->name), class_name))
		return true;
	return false;
}
