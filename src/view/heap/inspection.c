#include "view/heap/inspection.h"

#include <inttypes.h>

#include "index/resolve.h"
#include "query/names.h"
#include "view/heap/values.h"

struct member_writer {
	struct output *output;
	struct emitter out; /* for JSON */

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

static bool enter_text(void *context, struct member *member)
{
	struct member_writer *writer = context;
	const struct index *index = writer->output->index;
	struct text *text = &writer->output->text;
	if (member->level) {
		start_line(writer->output, member->level);
		if (member->field)
			text_name(text, member->field->traits & FIELD_STATIC ? "static " : "",
				  index_string(index, member->field->name));
		else
			text_format(text, "[%" PRIu64 "]", member->element);
		text_add(text, " = ");
	}
	if (member->value.kind == VALUE_OBJECT)
		object_text(text, index, &member->value.object, &member->meaning);
	else
		value_text(text, &member->value);
	if (member->meaning.kind == MEANING_LOST_STRING)
		text_add(text, " ? (" LOST_STRING_FAULT ")");
	if (!member->level)
		header_text(text, writer);
	return !writer->output->err;
}

static void leave_text(void *context, struct member *member)
{
	struct member_writer *writer = context;
	if (!member->elements_left_out)
		return;
	start_line(writer->output, member->level + 1);
	text_format(&writer->output->text, "... and %" PRIu64 " more; see --limit",
		    member->elements_left_out);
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

static bool enter_json(void *context, struct member *member)
{
	struct member_writer *writer = context;
	const struct index *index = writer->output->index;
	struct emitter *out = &writer->out;
	const char *key = member->field ? "value" : NULL;
	if (member->field) {
		emit_object(out, NULL);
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
	if (member->is_opened)
		emit_array(out, member->is_array ? "elements" : "fields");
	return true;
}

static void leave_json(void *context, struct member *member)
{
	struct member_writer *writer = context;
	if (member->is_opened)
		emit_array_end(&writer->out);
	if (member->level && member->value.kind == VALUE_OBJECT)
		emit_object_end(&writer->out);
	if (member->field)
		emit_object_end(&writer->out);
}

struct error *write_inspection(struct output *output, const struct graph *graph,
			       const struct heap_item *object, struct inspection inspection,
			       uint64_t *unreadable)
{
	struct answer place;
	resolve(graph->index, object->range.start, LAST_EPOCH, &place);
	struct member_writer writer = { .output = output,
					.size = object->range.end - object->range.start,
					.space = place.name,
					.mark = target_mark(graph->target, object->range.start) };
	struct member_visitor visitor = { enter_text, leave_text, &writer };
	if (output->format == FORMAT_JSON) {
		writer.out = emit_document(&output->text, FORMAT_JSON);
		visitor = (struct member_visitor){ enter_json, leave_json, &writer };
	}
	struct error *err = inspect_object(graph, object, inspection, visitor, unreadable);
	if (output->format == FORMAT_JSON)
		emit_end(&writer.out);
	output_end_line(output);
	return err;
}
