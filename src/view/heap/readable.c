#include "view/heap/readable.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "heap/fields.h"
#include "model/java_types.h"
#include "query/names.h"

static void add_quoted(struct text *text, const char *raw, enum format format, const char *quote)
{
	if (format == FORMAT_JSON) {
		text_json(text, raw);
		return;
	}
	AUTO_TEXT escaped = { 0 };
	for (; *raw; raw++) {
		if (*quote && (*raw == *quote || *raw == '\\'))
			text_char(&escaped, '\\');
		text_char(&escaped, *raw);
	}
	text_name(text, quote, text_string(&escaped));
	text_add(text, quote);
	text->failed |= escaped.failed;
}

/* With the fewest digits that give the value back. */
static void add_real(struct text *text, double value, bool is_float, enum format format)
{
	char digits[32];
	if (!isfinite(value)) {
		add_quoted(text,
			   isnan(value) ? "NaN"
			   : value < 0  ? "-Infinity"
					: "Infinity",
			   format, "");
		return;
	}
	for (int precision = is_float ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG;
	     precision++) {
		snprintf(digits, sizeof(digits), "%.*g", precision, value);
		if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
			break;
	}
	text_format(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

bool add_primitive(struct text *text, struct graph_reader *reader, uint64_t address,
		   char descriptor, enum format format)
{
	unsigned size = primitive_size(primitive_name(descriptor) ?: "long"),
		 unused_bits = 64 - 8 * size;
	union {
		uint64_t bits;
		float single;
		double real;
	} value = { 0 };
	char character[4] = "";
	if (!memory_read(reader->graph->vm->memory, address, &value, size))
		return false;
	if (descriptor == 'Z') {
		text_add(text, value.bits ? "true" : "false");
	} else if (descriptor == 'C') {
		put_utf16_unit(character, value.bits);
		add_quoted(text, character, format, "'");
	} else if (descriptor == 'F' || descriptor == 'D') {
		add_real(text, descriptor == 'F' ? value.single : value.real, descriptor == 'F',
			 format);
	} else {
		text_signed(text, "", (int64_t)(value.bits << unused_bits) >> unused_bits);
	}
	return true;
}

static bool add_string(struct text *text, struct graph_reader *reader,
		       const struct heap_item *string, enum format format, const char *quote,
		       uint64_t most, bool *cut)
{
	const struct graph *graph = reader->graph;
	const struct memory *memory = graph->vm->memory;
	const struct field_record *coder = field_named(graph, string, "coder");
	struct heap_item array;
	if (!follow_field(reader, string, "value", &array))
		return false;
	const struct class_record *class = index_class(graph->index, shape_class(array.shape));
	unsigned unit =
		coder && !memory_unsigned(memory, string->range.start + coder->offset, 1) ? 1 : 2;
	uint64_t length =
		class->element_size ? array_length(class, &array) * class->element_size / unit : 0;
	AUTO_TEXT raw = { 0 };
	for (uint64_t i = 0; i < MIN(length, most); i++) {
		uint16_t value = 0;
		char bytes[3];
		if (!memory_read(memory, array.range.start + class->size + i * unit, &value, unit))
			return false;
		text_bytes(&raw, bytes, put_utf16_unit(bytes, value) - bytes);
	}
	*cut = length > most;
	add_quoted(text, text_string(&raw), format, quote);
	text->failed |= raw.failed;
	return true;
}

static bool is_box(const char *name)
{
	static const char *const boxes[] = { "Boolean", "Byte", "Character", "Short",
					     "Integer", "Long", "Float",     "Double" };
	for (size_t i = 0;
	     i < COUNT_OF(boxes) && !strncmp(name, "java.lang.", strlen("java.lang.")); i++)
		if (!strcmp(name + strlen("java.lang."), boxes[i]))
			return true;
	return false;
}

bool add_readable(struct text *text, struct graph_reader *reader, const struct heap_item *object,
		  enum format format, uint64_t most, bool *cut)
{
	const struct graph *graph = reader->graph;
	const char *name = class_name(graph->index, shape_class(object->shape));
	const struct field_record *value =
		is_box(name) ? field_named(graph, object, "value") : NULL;
	struct heap_item constant;
	*cut = false;
	if (!strcmp(name, "java.lang.String"))
		return add_string(text, reader, object, format, "\"", most, cut);
	if (value)
		return add_primitive(text, reader, object->range.start + value->offset,
				     type_descriptor(index_string(graph->index, value->type)),
				     format);
	if (mirrored_class(graph, object) != NO_ID) {
		add_quoted(text, class_name(graph->index, mirrored_class(graph, object)), format,
			   "");
		return true;
	}
	/* The mirror of a primitive type has its name only once that was asked for. */
	return (is_instance_of(graph, object, "java.lang.Enum") ||
		shape_kind(object->shape) == ITEM_MIRROR) &&
	       follow_field(reader, object, "name", &constant) &&
	       add_string(text, reader, &constant, format, "", most, cut);
}

void add_object_name(struct text *text, struct graph_reader *reader, const struct heap_item *object,
		     uint64_t most)
{
	const struct index *index = reader->graph->index;
	const struct class_record *class = index_class(index, shape_class(object->shape));
	bool cut;
	text_name(text, "", index_string(index, class->name));
	text_address(text, " @", object->range.start);
	if (class->element_size)
		text_number(text, " length ", array_length(class, object));
	text_char(text, ' ');
	if (add_readable(text, reader, object, FORMAT_TEXT, most, &cut))
		text_add(text, cut ? "..." : "");
	else if (!text->failed)
		text->count--;
}
