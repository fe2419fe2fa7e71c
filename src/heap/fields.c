#include "heap/fields.h"

#include "query/chains.h"

const struct field_record *field_named(const struct graph *graph, const struct heap_item *object,
				       const char *name)
{
	const struct index *index = graph->index;
	const struct field_record *found = NULL;
	FOR_EACH_ANCESTOR(id, index, shape_class(object->shape)) {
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
	return field && field->traits & FIELD_REFERENCE &&
	       graph_follow_slot(reader, object->range.start + field->offset, target);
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
