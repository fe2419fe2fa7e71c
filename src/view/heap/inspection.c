#include "view/heap/inspection.h"

#include <inttypes.h>

#include "index/resolve.h"
#include "model/java_types.h"
#include "query/names.h"
#include "view/heap/throwable.h"
#include "view/heap/values.h"

struct member_writer {
	struct output *output;
	const struct graph *graph;
	struct emitter out; /* for JSON */

	bool is_after_key; /* the line ends in a key, so its value can follow there */

	/* Of the object at level 0. */
	uint64_t size;
	const char *space;
	struct mark mark;
};

static void start_line(struct output *output, unsigned level)
{
	output_end_line(output);
	text_format(&output->text, "%*s", 2 * (int)level, "");
}

static void header_text(struct text *text, const struct member_writer *writer)
{
	const struct mark *mark = &writer->mark;
	text_format(text, "\n  (%" PRIu64 " bytes, %s; mark 0x%" PRIx64 ": %s", writer->size,
		    writer->space, mark->word, mark->lock);
	if (mark->has_header)
		text_number(text, ", age ", mark->age);
	if (mark->has_header && mark->hash)
		text_address(text, ", hash ", mark->hash);
	text_char(text, ')');
}

/* The bytes as a C string, in which a NUL has the form that modified UTF-8 gives it. */
static const char *bytes_as_string(struct text *string, const struct text *bytes)
{
	char nul[3];
	size_t nul_length = put_utf16_unit(nul, 0) - nul;
	VECTOR_FOR_EACH(byte, bytes)
		text_bytes(string, *byte ? byte : nul, *byte ? 1 : nul_length);
	return text_string(string);
}

static void bytes_text(struct output *output, const struct member *member)
{
	const struct text *bytes = &member->bytes;
	AUTO_TEXT string = { 0 };
	start_line(output, member->level + 1);
	text_add(&output->text, "text ");
	quoted_text(&output->text, bytes_as_string(&string, bytes), '"');
	output->text.failed |= string.failed;
	for (size_t i = 0; i < bytes->count; i++) {
		if (i % BYTES_PER_ROW == 0) {
			start_line(output, member->level + 1);
			text_format(&output->text, "%04zx ", i);
		}
		text_format(&output->text, " %02x", (uint8_t)bytes->items[i]);
	}
}

static void label_member(struct member_writer *writer, const struct member *member)
{
	struct text *text = &writer->output->text;
	bool continues_line = member->role == MEMBER_VALUE && writer->is_after_key;
	if (member->level && !continues_line)
		start_line(writer->output, member->level);
	if (member->field)
		text_name(text, member->field->traits & FIELD_STATIC ? "static " : "",
			  index_string(writer->output->index, member->field->name));
	else if (member->role == MEMBER_ELEMENT)
		text_format(text, "[%" PRIu64 "]", member->element);
	if (member->role == MEMBER_VALUE)
		text_add(text, continues_line ? " => " : "=> ");
	else if (member->field || member->role == MEMBER_ELEMENT)
		text_add(text, " = ");
}

static bool enter_text(void *context, struct member *member)
{
	struct member_writer *writer = context;
	const struct index *index = writer->output->index;
	struct text *text = &writer->output->text;
	label_member(writer, member);
	if (member->value.kind != VALUE_OBJECT) {
		value_text(text, &member->value);
		return !writer->output->err;
	}
	object_text(text, index, &member->value.object, &member->meaning);
	if (member->meaning.kind == MEANING_LOST_STRING)
		text_add(text, " ? (" LOST_STRING_FAULT ")");
	if (member->is_collection && member->collection.size != NO_SIZE)
		text_signed(text, " size ", member->collection.size);
	if (!member->level)
		header_text(text, writer);
	throwable_text(text, index, &member->throwable, 2 * (member->level + 1));
	if (member->has_bytes && member->bytes.count)
		bytes_text(writer->output, member);
	return !writer->output->err;
}

static void leave_text(void *context, struct member *member)
{
	struct member_writer *writer = context;
	writer->is_after_key = member->role == MEMBER_KEY && !member->is_opened;
}

static void begin_text_group(void *context, const struct member_group *group)
{
	(void)context;
	(void)group;
}

static void end_text_group(void *context, const struct member_group *group)
{
	struct output *output = ((struct member_writer *)context)->output;
	if (group->left_out) {
		start_line(output, group->owner->level + 1);
		text_format(&output->text, "... and %" PRIu64 " more; see --limit",
			    group->left_out);
	}
	if (group->census.fault) {
		start_line(output, group->owner->level + 1);
		text_format(&output->text, "? (%" PRIu64 " found: %s)", group->census.count,
			    group->census.fault);
	}
}

static void emit_header(struct emitter *out, const struct member_writer *writer)
{
	emit_number(out, "size", writer->size);
	emit_string(out, "space", writer->space);
	emit_object(out, "header");
	emit_address(out, "mark", writer->mark.word);
	emit_string(out, "lock", writer->mark.lock);
	if (writer->mark.has_header) {
		emit_number(out, "age", writer->mark.age);
		emit_number_if_set(out, "hash", writer->mark.hash);
	}
	emit_object_end(out);
}

static void emit_bytes(struct emitter *out, const struct graph *graph, const struct member *member)
{
	AUTO_TEXT hex = { 0 };
	AUTO_TEXT string = { 0 };
	VECTOR_FOR_EACH(byte, &member->bytes)
		text_format(&hex, "%02x", (uint8_t)*byte);
	emit_string(out, "hex", text_string(&hex));
	emit_string(out, "text", bytes_as_string(&string, &member->bytes));
	emit_true_if_set(out, "cut", member->bytes.count < element_count(graph, member->value));
	out->text->failed |= hex.failed || string.failed;
}

static void emit_contents(struct member_writer *writer, struct member *member)
{
	static const char *const kinds[] = {
		[COLLECTION_MAP] = "map",     [COLLECTION_LIST] = "list",
		[COLLECTION_SET] = "set",     [COLLECTION_QUEUE] = "queue",
		[COLLECTION_OTHER] = "other",
	};
	struct emitter *out = &writer->out;
	if (member->is_collection)
		emit_word(out, "collection", kinds[member->collection.kind]);
	if (member->is_collection && member->collection.size != NO_SIZE)
		emit_signed(out, "count", member->collection.size);
	if (member->has_bytes)
		emit_bytes(out, writer->graph, member);
	emit_throwable(out, writer->output->index, &member->throwable);
}

static bool enter_json(void *context, struct member *member)
{
	static const char *const keys[] = {
		[MEMBER_KEY] = "key",
		[MEMBER_VALUE] = "value",
	};
	struct member_writer *writer = context;
	const struct index *index = writer->output->index;
	struct emitter *out = &writer->out;
	const char *key = member->field ? "value" : keys[member->role];
	if (member->role == MEMBER_FIELD || member->role == MEMBER_KEY)
		emit_object(out, NULL);
	if (member->field) {
		emit_string(out, "name", index_string(index, member->field->name));
		emit_string(out, "type", index_string(index, member->field->type));
		emit_string(out, "declared_in", class_name(index, member->declared_in));
		emit_bool(out, "static", member->field->traits & FIELD_STATIC);
	}
	if (member->value.kind != VALUE_OBJECT) {
		emit_value(out, key, &member->value);
		return true;
	}
	if (member->level)
		emit_object(out, key);
	emit_object_summary(out, index, &member->value.object, &member->meaning);
	if (!member->level)
		emit_header(out, writer);
	emit_contents(writer, member);
	return true;
}

static void leave_json(void *context, struct member *member)
{
	struct member_writer *writer = context;
	if (member->level && member->value.kind == VALUE_OBJECT)
		emit_object_end(&writer->out);
	if (member->role == MEMBER_FIELD || member->role == MEMBER_VALUE)
		emit_object_end(&writer->out);
}

static void begin_json_group(void *context, const struct member_group *group)
{
	static const char *const keys[] = {
		[GROUP_FIELDS] = "fields",
		[GROUP_ELEMENTS] = "elements",
		[GROUP_ENTRIES] = "entries",
	};
	emit_array(&((struct member_writer *)context)->out, keys[group->kind]);
}

static void end_json_group(void *context, const struct member_group *group)
{
	struct emitter *out = &((struct member_writer *)context)->out;
	emit_array_end(out);
	if (group->kind != GROUP_ENTRIES)
		return;
	emit_number(out, "found", group->census.count);
	emit_string_if_set(out, "mismatch", group->census.fault);
}

struct error *write_inspection(struct output *output, const struct graph *graph,
			       const struct named_value *place, struct inspection inspection,
			       struct inspection_faults *faults)
{
	struct member_writer writer = { .output = output, .graph = graph };
	if (place->value.kind == VALUE_OBJECT) {
		struct range object = place->value.object.range;
		struct answer answer;
		resolve(graph->index, object.start, LAST_EPOCH, &answer);
		writer.size = object.end - object.start;
		writer.space = answer.name;
		writer.mark = target_mark(graph->target, object.start);
	}
	struct member_visitor visitor = { enter_text, leave_text, begin_text_group, end_text_group,
					  &writer };
	if (output->format == FORMAT_JSON) {
		writer.out = emit_document(&output->text, FORMAT_JSON);
		visitor = (struct member_visitor){ enter_json, leave_json, begin_json_group,
						   end_json_group, &writer };
	}
	struct error *err = inspect_value(graph, place, inspection, visitor, faults);
	if (output->format == FORMAT_JSON)
		emit_end(&writer.out);
	output_end_line(output);
	return err;
}
