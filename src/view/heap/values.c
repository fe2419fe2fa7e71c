#include "view/heap/values.h"

#include <inttypes.h>

#include "heap/fields.h"
#include "hotspot/vm/mark.h"
#include "index/resolve.h"
#include "model/java_types.h"
#include "query/names.h"
#include "view/heap/readable.h"

/* Strings are allowed this many characters for each element of an array's limit. */
#define CHARACTERS_PER_ELEMENT 50

struct value_writer {
	struct output *output;
	struct text *text;
	struct graph_reader reader;
	struct inspection inspection;
	bool json;
	struct id_map opened; /* as keys: objects; each is opened once, which ends cycles */
	uint64_t unreadable;
};

/* NOLINTBEGIN(misc-no-recursion): no deeper than MAX_INSPECT_DEPTH */
static void add_object(struct value_writer *writer, const struct heap_item *object, unsigned level);

static void start_line(struct value_writer *writer, unsigned level)
{
	output_end_line(writer->output);
	text_format(writer->text, "%*s", 2 * (int)(level + 1), "");
}

static void add_unreadable(struct value_writer *writer, const char *reason)
{
	writer->unreadable++;
	text_format(writer->text, writer->json ? "{\"unknown\":\"%s\"}" : "? (%s)", reason);
}

static void add_value(struct value_writer *writer, uint64_t address, char descriptor,
		      unsigned level)
{
	struct graph_reader *reader = &writer->reader;
	struct reference reference = { .slot = address };
	struct heap_item target;
	if (!graph_bytes(reader, address, 1) ||
	    (descriptor != 'L' &&
	     !add_primitive(writer->text, reader, address, descriptor, writer->output->format)))
		add_unreadable(writer, "the core lacks it");
	else if (descriptor != 'L')
		return;
	else if (!graph_read_slot(reader, &reference))
		text_add(writer->text, "null");
	else if (!graph_object(reader, reference.target, &target))
		add_unreadable(writer, "the reference leads to no object");
	else
		add_object(writer, &target, level + 1);
}

static void add_field(struct value_writer *writer, uint64_t object, uint32_t class_id,
		      const struct field_record *field, unsigned level)
{
	const struct index *index = writer->output->index;
	struct text *text = writer->text;
	const char *type = index_string(index, field->type);
	if (writer->json) {
		text_add(text, text->count && text->items[text->count - 1] == '[' ? "{\"name\":"
										  : ",{\"name\":");
		text_json(text, index_string(index, field->name));
		text_add(text, ",\"type\":");
		text_json(text, type);
		text_add(text, ",\"declared_in\":");
		text_json(text, class_name(index, class_id));
		text_format(text, ",\"static\":%s,\"value\":",
			    field->traits & FIELD_STATIC ? "true" : "false");
	} else {
		start_line(writer, level);
		text_name(text, field->traits & FIELD_STATIC ? "static " : "",
			  index_string(index, field->name));
		text_add(text, " = ");
	}
	add_value(writer, object + field->offset, type_descriptor(type), level);
	text_add(text, writer->json ? "}" : "");
}

static void add_declared(struct value_writer *writer, uint64_t object, uint32_t class_id,
			 unsigned wanted, unsigned level)
{
	const struct index *index = writer->output->index;
	const struct class_record *class = index_class(index, class_id);
	for (uint32_t i = 0; i < class->field_count; i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		if ((field->traits & (FIELD_STATIC | FIELD_INJECTED)) == wanted)
			add_field(writer, object, class_id, field, level);
	}
}

/* Inherited fields come first, and a class's static ones before those of its mirror. */
static void add_fields(struct value_writer *writer, const struct heap_item *object, unsigned level)
{
	const struct index *index = writer->output->index;
	AUTO(vector_free) VECTOR(uint32_t) ancestors = { 0 };
	for (uint32_t id = shape_class(object->shape), below = NO_ID; id < below;
	     below = id, id = index_class(index, id)->super)
		VECTOR_PUSH(&ancestors, id);
	writer->text->failed |= ancestors.failed;
	text_add(writer->text, writer->json ? ",\"fields\":[" : "");
	uint32_t mirrored = mirrored_class(writer->reader.graph, object);
	if (mirrored != NO_ID)
		add_declared(writer, object->range.start, mirrored, FIELD_STATIC, level);
	while (ancestors.count)
		add_declared(writer, object->range.start, ancestors.items[--ancestors.count], 0,
			     level);
	text_add(writer->text, writer->json ? "]" : "");
}

static void add_elements(struct value_writer *writer, const struct heap_item *array,
			 const struct class_record *class, unsigned level)
{
	struct text *text = writer->text;
	char descriptor = type_descriptor(index_string(writer->output->index, class->element_type));
	uint64_t length = array_length(class, array), shown = MIN(length, writer->inspection.limit);
	text_add(text, writer->json ? ",\"elements\":[" : "");
	for (uint64_t i = 0; i < shown && !writer->output->err; i++) {
		if (writer->json) {
			text_add(text, i ? "," : "");
		} else {
			start_line(writer, level);
			text_format(text, "[%" PRIu64 "] = ", i);
		}
		add_value(writer, array->range.start + class->size + i * class->element_size,
			  descriptor, level);
	}
	text_add(text, writer->json ? "]" : "");
	if (shown < length && !writer->json) {
		start_line(writer, level);
		text_format(text, "... and %" PRIu64 " more; see --limit", length - shown);
	}
}

static void add_header(struct value_writer *writer, const struct heap_item *object)
{
	struct text *text = writer->text;
	struct mark mark = read_mark(writer->reader.graph->vm, object->range.start);
	struct answer place;
	resolve(writer->output->index, object->range.start, LAST_EPOCH, &place);
	text_format(text,
		    writer->json ? ",\"size\":%" PRIu64
				   ",\"space\":\"%s\",\"header\":{\"mark\":\"0x%" PRIx64
				   "\",\"lock\":\"%s\""
				 : "\n  (%" PRIu64 " bytes, %s; mark 0x%" PRIx64 ": %s",
		    object->range.end - object->range.start, place.name, mark.word, mark.lock);
	if (mark.has_header)
		text_format(text, writer->json ? ",\"age\":%u" : ", age %u", mark.age);
	if (mark.has_header && mark.hash)
		text_format(text, writer->json ? ",\"hash\":%u" : ", hash %#x", mark.hash);
	text_char(text, writer->json ? '}' : ')');
}

static void add_json_name(struct value_writer *writer, const struct heap_item *object,
			  const struct class_record *class)
{
	struct text *text = writer->text;
	text_address(text, "{\"object\":\"", object->range.start);
	text_add(text, "\",\"class\":");
	text_json(text, index_string(writer->output->index, class->name));
	if (class->element_size)
		text_number(text, ",\"length\":", array_length(class, object));
}

/* Gives whether that says all that a reader wants to know. */
static bool add_summary(struct value_writer *writer, const struct heap_item *object,
			const struct class_record *class)
{
	struct text *text = writer->text;
	uint64_t most = writer->inspection.limit * CHARACTERS_PER_ELEMENT;
	AUTO_TEXT value = { 0 };
	bool cut, is_readable =
			  add_readable(&value, &writer->reader, object, FORMAT_JSON, most, &cut);
	bool lacks_characters =
		!is_readable &&
		!strcmp(index_string(writer->output->index, class->name), "java.lang.String");
	if (writer->json) {
		add_json_name(writer, object, class);
		text_add(text, is_readable || lacks_characters ? ",\"value\":" : "");
		text_add(text, text_string(&value));
		text_add(text, is_readable && cut ? ",\"cut\":true" : "");
	} else {
		add_object_name(text, &writer->reader, object, most);
		text_add(text, lacks_characters ? " " : "");
	}
	if (lacks_characters)
		add_unreadable(writer, "its characters cannot be read");
	text->failed |= value.failed;
	return is_readable;
}

static void add_object(struct value_writer *writer, const struct heap_item *object, unsigned level)
{
	const struct class_record *class =
		index_class(writer->output->index, shape_class(object->shape));
	bool is_readable = add_summary(writer, object, class);
	if (!level)
		add_header(writer, object);
	if (level <= writer->inspection.depth && !(level && is_readable) &&
	    id_map_visit(&writer->opened, object->range.start)) {
		if (class->element_size)
			add_elements(writer, object, class, level);
		else
			add_fields(writer, object, level);
	}
	text_add(writer->text, writer->json ? "}" : "");
}
/* NOLINTEND(misc-no-recursion) */

uint64_t write_object(struct output *output, const struct graph *graph,
		      const struct heap_item *object, struct inspection inspection)
{
	struct value_writer writer = { output,
				       &output->text,
				       { .graph = graph },
				       inspection,
				       .json = output->format == FORMAT_JSON };
	add_object(&writer, object, 0);
	output->text.failed |= writer.opened.failed;
	output_end_line(output);
	id_map_free(&writer.opened);
	return writer.unreadable;
}
