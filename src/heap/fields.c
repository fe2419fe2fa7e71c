#include "heap/fields.h"

#include "index/by_name.h"
#include "query/names.h"

#define NO_FIELD (NO_ID - 1)

static const struct value missing = { .kind = VALUE_MISSING };

bool is_instance(const struct graph *graph, struct value value, const char *class_name)
{
	return cast_value(graph, value, class_name).kind == VALUE_OBJECT;
}

struct value cast_value(const struct graph *graph, struct value value, const char *class_name)
{
	if (value.kind != VALUE_OBJECT)
		return missing;
	uint32_t id = ancestor_called(graph->index, shape_class(value.object.shape), class_name);
	value.object.shape = shape_of(ITEM_OBJECT, id, 0);
	return id == NO_ID ? missing : value;
}

/* All literals lie within 4 GiB of each other, so their low bits tell them apart. */
static uint64_t literal_key(uint32_t class_id, const char *literal)
{
	return (uint64_t)class_id << 32 | (uint32_t)(uintptr_t)literal;
}

const struct field_record *field_called(struct field_reader *fields, uint32_t class_id,
					const char *name)
{
	const struct index *index = fields->reader.graph->index;
	uint64_t key = literal_key(class_id, name);
	uint32_t field = id_map_get(&fields->ids, key);
	if (field == NO_ID) {
		FOR_EACH_ANCESTOR(id, index, class_id)
			if (field == NO_ID)
				field = declared_field(index, id, name, 0);
		field = field == NO_ID ? NO_FIELD : field;
		id_map_put(&fields->ids, key, field);
	}
	return field == NO_FIELD ? NULL : index_field(index, field);
}

bool has_field(struct field_reader *fields, struct value object, const char *name)
{
	return object.kind == VALUE_OBJECT &&
	       field_called(fields, shape_class(object.object.shape), name);
}

static struct value read_field(struct field_reader *fields, uint64_t object,
			       const struct field_record *field)
{
	if (field->traits & FIELD_REFERENCE)
		return read_reference_value(&fields->reader, object + field->offset);
	return read_value(&fields->reader, object + field->offset,
			  index_string(fields->reader.graph->index, field->type));
}

struct value field_value(struct field_reader *fields, struct value object, const char *name)
{
	if (object.kind != VALUE_OBJECT)
		return missing;
	const struct field_record *field =
		field_called(fields, shape_class(object.object.shape), name);
	return field ? read_field(fields, object.object.range.start, field) : missing;
}

int64_t field_count(struct field_reader *fields, struct value object, const char *name)
{
	struct value value = field_value(fields, object, name);
	return value.kind == VALUE_INTEGER && value.integer >= 0 ? value.integer : -1;
}

struct value static_value(struct field_reader *fields, uint32_t class_id, const char *name)
{
	const struct graph *graph = fields->reader.graph;
	if (class_id >= graph->classes.count || !graph->classes.items[class_id].mirror)
		return missing;
	uint32_t field = declared_field(graph->index, class_id, name, FIELD_STATIC);
	return field == NO_ID ? missing
			      : read_field(fields, graph->classes.items[class_id].mirror,
					   index_field(graph->index, field));
}

struct value jdk_static_value(struct field_reader *fields, const char *class, const char *name)
{
	const struct graph *graph = fields->reader.graph;
	uint64_t key = literal_key(NO_ID, class);
	uint32_t id = id_map_get(&fields->ids, key);
	if (id == NO_ID) {
		for (id = 0; id < graph->classes.count; id++)
			if (!strcmp(class_name(graph->index, id), class))
				break;
		id_map_put(&fields->ids, key, id);
	}
	return static_value(fields, id, name);
}

uint64_t element_count(const struct graph *graph, struct value array)
{
	if (array.kind != VALUE_OBJECT)
		return 0;
	const struct class_record *class =
		index_class(graph->index, shape_class(array.object.shape));
	return class->element_size ? array_length(class, &array.object) : 0;
}

struct value element_value(struct field_reader *fields, struct value array, uint64_t i)
{
	const struct graph *graph = fields->reader.graph;
	if (i >= element_count(graph, array))
		return missing;
	uint32_t id = shape_class(array.object.shape);
	const struct class_record *class = index_class(graph->index, id);
	uint64_t address = array.object.range.start + class->size + i * class->element_size;
	if (graph->classes.items[id].elements_offset)
		return read_reference_value(&fields->reader, address);
	return read_value(&fields->reader, address,
			  index_string(graph->index, class->element_type));
}

struct range element_range(const struct graph *graph, const struct heap_item *array)
{
	const struct class_record *class = index_class(graph->index, shape_class(array->shape));
	uint64_t first = array->range.start + class->size;
	uint64_t size = class->element_size ? array_length(class, array) * class->element_size : 0;
	return (struct range){ first, first + size };
}
