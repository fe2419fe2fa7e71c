#include "heap/field_path.h"

#include "index/by_name.h"
#include "query/names.h"

static bool find_member(const struct index *index, uint32_t class_id, const char *name,
			unsigned traits, struct named_value *member)
{
	FOR_EACH_ANCESTOR(id, index, class_id) {
		uint32_t field = declared_field(index, id, name, traits);
		if (field != NO_ID && !(index_field(index, field)->traits & FIELD_INJECTED)) {
			*member = (struct named_value){ index_field(index, field),
							.declared_in = id };
			return true;
		}
	}
	return false;
}

static struct error *follow_field(const struct graph *graph, const char *name,
				  struct named_value *place)
{
	const struct index *index = graph->index;
	uint32_t own = shape_class(place->value.object.shape);
	uint32_t mirrored = mirrored_class(graph, &place->value.object);
	uint64_t holder = place->value.object.range.start;
	if (find_member(index, mirrored, name, FIELD_STATIC, place))
		holder = graph->classes.items[place->declared_in].mirror;
	else if (!find_member(index, own, name, 0, place))
		return error_new(ERROR_NOT_FOUND, "%s has no %sfield %s",
				 class_name(index, mirrored == NO_ID ? own : mirrored),
				 mirrored == NO_ID ? "instance " : "static ", name);
	struct graph_reader reader = { .graph = graph };
	place->value = holder ? read_value(&reader, holder + place->field->offset,
					   index_string(index, place->field->type))
			      : (struct value){ .kind = VALUE_MISSING };
	return NULL;
}

struct error *follow_field_path(const struct graph *graph, const char *path,
				struct named_value *place)
{
	struct error *err = NULL;
	while (*path == '.' && !err) {
		size_t length = strcspn(++path, ".");
		AUTO_FREE char *name = strndup(path, length);
		if (!name)
			return error_out_of_memory();
		if (strcmp(name, "class") != 0 || place->field ||
		    shape_kind(place->value.object.shape) != ITEM_MIRROR)
			err = require_object(graph, place) ?: follow_field(graph, name, place);
		path += length;
	}
	return err;
}

struct error *require_object(const struct graph *graph, const struct named_value *place)
{
	if (place->value.kind == VALUE_OBJECT)
		return NULL;
	if (!place->field)
		return error_new(ERROR_NOT_FOUND, "the value is no object");
	const char *class = class_name(graph->index, place->declared_in);
	const char *field = index_string(graph->index, place->field->name);
	if (value_fault(&place->value))
		return error_new(ERROR_LACKING, "%s.%s cannot be read: %s", class, field,
				 value_fault(&place->value));
	if (place->value.kind == VALUE_NULL)
		return error_new(ERROR_NOT_FOUND, "%s.%s is null", class, field);
	return error_new(ERROR_NOT_FOUND, "%s.%s is of type %s, and no object", class, field,
			 index_string(graph->index, place->field->type));
}
