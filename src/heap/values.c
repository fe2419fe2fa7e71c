#include "heap/values.h"

#include "index/by_name.h"
#include "model/java_string.h"
#include "model/java_types.h"
#include "query/names.h"

struct value read_reference_value(struct graph_reader *reader, uint64_t slot)
{
	struct value value = { .kind = VALUE_OBJECT };
	struct slot_value stored;
	if (!graph_bytes(reader, slot, 1))
		value.kind = VALUE_MISSING;
	else if (!graph_read_slot(reader, slot, &stored))
		value.kind = VALUE_NULL;
	else if (!graph_object(reader, stored.target, &value.object))
		value.kind = VALUE_DANGLING;
	return value;
}

struct value read_value(struct graph_reader *reader, uint64_t address, const char *type)
{
	unsigned size = primitive_size(type), unused_bits = 64 - 8 * size;
	union {
		uint64_t bits;
		float single;
		double real;
	} raw = { 0 };
	if (is_flat_type(type))
		return (struct value){ .kind = VALUE_FLAT };
	if (!size)
		return read_reference_value(reader, address);
	if (!memory_read(reader->graph->memory, address, &raw, size))
		return (struct value){ .kind = VALUE_MISSING };
	switch (type_descriptor(type)) {
	case 'Z':
		return (struct value){ VALUE_BOOLEAN, .integer = raw.bits != 0 };
	case 'C':
		return (struct value){ VALUE_CHAR, .integer = (int64_t)raw.bits };
	case 'F':
		return (struct value){ VALUE_FLOAT, .real = raw.single };
	case 'D':
		return (struct value){ VALUE_DOUBLE, .real = raw.real };
	default:
		return (struct value){ VALUE_INTEGER,
				       .integer =
					       (int64_t)(raw.bits << unused_bits) >> unused_bits };
	}
}

static bool is_instance_of(const struct graph *graph, const struct heap_item *object,
			   const char *name)
{
	return ancestor_called(graph->index, shape_class(object->shape), name) != NO_ID;
}

static bool read_characters(struct graph_reader *reader, const struct heap_item *string,
			    uint64_t most, struct meaning *meaning)
{
	const struct graph *graph = reader->graph;
	const struct field_record *coder = graph_field(graph, string, "coder");
	struct heap_item array;
	if (!graph_follow_field(reader, string, "value", &array))
		return false;
	const struct class_record *class = index_class(graph->index, shape_class(array.shape));
	uint64_t first = array.range.start + class->size;
	uint64_t size = class->element_size ? array_length(class, &array) * class->element_size : 0;
	struct string_characters characters =
		string_characters(graph->memory, (struct range){ first, first + size },
				  coder ? string->range.start + coder->offset : 0);
	/* A builder uses only the start of its array. */
	const struct field_record *used = graph_field(graph, string, "count");
	uint32_t count = 0;
	if (used && (!memory_read(graph->memory, string->range.start + used->offset, &count,
				  sizeof(count)) ||
		     count > characters.count))
		return false;
	characters.count = used ? count : characters.count;
	if (!append_characters(&meaning->characters, graph->memory, characters, most))
		return false;
	meaning->is_cut = characters.count > most;
	return true;
}

bool is_box_class(const char *name)
{
	static const char package[] = "java.lang.";
	static const char *const boxes[] = { "Boolean", "Byte", "Character", "Short",
					     "Integer", "Long", "Float",     "Double" };
	for (size_t i = 0; i < COUNT_OF(boxes) && !strncmp(name, package, strlen(package)); i++)
		if (!strcmp(name + strlen(package), boxes[i]))
			return true;
	return false;
}

static bool read_name(struct graph_reader *reader, const struct heap_item *object, uint64_t most,
		      struct meaning *meaning)
{
	const struct graph *graph = reader->graph;
	struct heap_item name;
	if (mirrored_class(graph, object) != NO_ID) {
		text_add(&meaning->characters,
			 class_name(graph->index, mirrored_class(graph, object)));
		return true;
	}
	/* The mirror of a primitive type has a name only once the program has asked for it. */
	return (is_instance_of(graph, object, "java.lang.Enum") ||
		shape_kind(object->shape) == ITEM_MIRROR) &&
	       graph_follow_field(reader, object, "name", &name) &&
	       read_characters(reader, &name, most, meaning);
}

struct meaning read_meaning(struct graph_reader *reader, const struct heap_item *object,
			    uint64_t most)
{
	const struct index *index = reader->graph->index;
	const char *name = class_name(index, shape_class(object->shape));
	const struct field_record *field =
		is_box_class(name) ? graph_field(reader->graph, object, "value") : NULL;
	struct meaning meaning = { 0 };
	if (!strcmp(name, "java.lang.String")) {
		meaning.kind = read_characters(reader, object, most, &meaning)
				       ? MEANING_STRING
				       : MEANING_LOST_STRING;
	} else if (field) {
		meaning.boxed = read_value(reader, object->range.start + field->offset,
					   index_string(index, field->type));
		meaning.kind = meaning.boxed.kind >= VALUE_BOOLEAN ? MEANING_BOX : MEANING_NONE;
	} else if (read_name(reader, object, most, &meaning)) {
		meaning.kind = MEANING_NAME;
	}
	return meaning;
}

struct meaning read_builder_text(struct graph_reader *reader, const struct heap_item *object,
				 uint64_t most)
{
	struct meaning meaning = { 0 };
	if (is_instance_of(reader->graph, object, "java.lang.AbstractStringBuilder"))
		meaning.kind = read_characters(reader, object, most, &meaning)
				       ? MEANING_BUILDER
				       : MEANING_LOST_STRING;
	return meaning;
}
