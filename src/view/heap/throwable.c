#include "view/heap/throwable.h"

#include "query/names.h"
#include "view/heap/values.h"

#define TAB_WIDTH 4

static void frame_text(struct text *text, const struct string_pool *strings,
		       const struct trace_element *frame)
{
	if (frame->loader)
		text_enclosed(text, "", string_pool_get(strings, frame->loader), '/');
	text_name(text, "", string_pool_get(strings, frame->module));
	if (frame->module_version)
		text_name(text, "@", string_pool_get(strings, frame->module_version));
	text_name(text, frame->loader || frame->module ? "/" : "",
		  string_pool_get(strings, frame->class_name));
	text_enclosed(text, ".", frame->method ? string_pool_get(strings, frame->method) : "?",
		      '(');
	if (frame->is_native)
		text_add(text, "Native Method");
	else
		text_name(text, "",
			  frame->file ? string_pool_get(strings, frame->file) : "Unknown Source");
	if (frame->file && frame->line >= 0)
		text_signed(text, ":", frame->line);
	text_char(text, ')');
	if (frame->fault)
		text_format(text, " ? (%s)", frame->fault);
}

static void heading_text(struct text *text, const struct index *index, struct thrown *thrown)
{
	static const char *const captions[] = { [THROWN_ITSELF] = "",
						[THROWN_CAUSE] = "Caused by: ",
						[THROWN_SUPPRESSED] = "Suppressed: " };
	text_add(text, captions[thrown->relation]);
	text_name(text, thrown->is_repeated ? "[CIRCULAR REFERENCE: " : "",
		  class_name(index, shape_class(thrown->object.shape)));
	if (thrown->message.kind == MEANING_STRING)
		text_name(text, ": ", text_string(&thrown->message.characters));
	else if (thrown->message.kind == MEANING_LOST_STRING)
		text_add(text, ": ? (" LOST_STRING_FAULT ")");
	text_add(text, thrown->message.is_cut ? "..." : "");
	text_add(text, thrown->is_repeated ? "]" : "");
}

void throwable_text(struct text *text, const struct index *index, struct throwable *throwable,
		    unsigned indent)
{
	const struct stack_traces *traces = &throwable->traces;
	VECTOR_FOR_EACH(thrown, &throwable->chain) {
		int outer = (int)(indent + TAB_WIDTH * thrown->level), inner = outer + TAB_WIDTH;
		text_format(text, "\n%*s", outer, "");
		heading_text(text, index, thrown);
		for (size_t i = 0; i < thrown->frame_count - thrown->common_frames; i++) {
			text_format(text, "\n%*sat ", inner, "");
			frame_text(text, &traces->strings,
				   &traces->elements.items[thrown->first_frame + i]);
		}
		if (thrown->common_frames)
			text_format(text, "\n%*s... %zu more", inner, "", thrown->common_frames);
		if (thrown->fault)
			text_format(text, "\n%*s? (%s)", inner, "", thrown->fault);
	}
	if (throwable->is_cut)
		text_format(text, "\n%*s... and more exceptions; see --limit", (int)indent, "");
}

static void emit_frame(struct emitter *out, const struct string_pool *strings,
		       const struct trace_element *frame)
{
	emit_string_if_set(out, "loader", string_pool_get(strings, frame->loader));
	emit_string_if_set(out, "module", string_pool_get(strings, frame->module));
	emit_string_if_set(out, "module_version", string_pool_get(strings, frame->module_version));
	emit_string(out, "class", string_pool_get(strings, frame->class_name));
	emit_string_if_set(out, "method", string_pool_get(strings, frame->method));
	emit_string_if_set(out, "file", string_pool_get(strings, frame->file));
	if (frame->line >= 0)
		emit_number(out, "line", frame->line);
	emit_true_if_set(out, "native_method", frame->is_native);
	emit_string_if_set(out, "unknown", frame->fault);
}

static void emit_trace(struct emitter *out, const struct stack_traces *traces,
		       struct thrown *thrown)
{
	if (thrown->message.kind == MEANING_STRING)
		emit_string(out, "message", text_string(&thrown->message.characters));
	else if (thrown->message.kind == MEANING_LOST_STRING)
		emit_unknown(out, "message", LOST_STRING_FAULT);
	emit_true_if_set(out, "cut", thrown->message.is_cut);
	emit_true_if_set(out, "repeated", thrown->is_repeated);
	emit_string_if_set(out, "incomplete", thrown->fault);
	if (thrown->is_repeated)
		return;
	emit_array(out, "stack");
	for (size_t i = 0; i < thrown->frame_count; i++)
		EMIT_OBJECT(out, NULL, emit_frame, &traces->strings,
			    &traces->elements.items[thrown->first_frame + i]);
	emit_array_end(out);
}

/* Turns the flat chain into nested records. */
struct chain_writer {
	struct emitter *out;
	const struct index *index;
	struct throwable *throwable;
	size_t next;
};

static bool is_next(const struct chain_writer *writer, enum thrown_relation relation,
		    unsigned level)
{
	const struct thrown *chain = writer->throwable->chain.items;
	return writer->next < writer->throwable->chain.count &&
	       chain[writer->next].relation == relation && chain[writer->next].level == level;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than the levels of the chain, which are bounded */
static void emit_next(struct chain_writer *writer);

static void emit_related(struct chain_writer *writer, const char *key,
			 enum thrown_relation relation, unsigned level)
{
	if (!is_next(writer, relation, level))
		return;
	emit_array(writer->out, key);
	while (is_next(writer, relation, level)) {
		const struct heap_item *object =
			&writer->throwable->chain.items[writer->next].object;
		emit_object(writer->out, NULL);
		emit_address(writer->out, "object", object->range.start);
		emit_string(writer->out, "class",
			    class_name(writer->index, shape_class(object->shape)));
		emit_next(writer);
		emit_object_end(writer->out);
	}
	emit_array_end(writer->out);
}

static void emit_next(struct chain_writer *writer)
{
	struct thrown *thrown = &writer->throwable->chain.items[writer->next++];
	emit_trace(writer->out, &writer->throwable->traces, thrown);
	emit_related(writer, "suppressed", THROWN_SUPPRESSED, thrown->level + 1);
	if (thrown->relation != THROWN_CAUSE)
		emit_related(writer, "causes", THROWN_CAUSE, thrown->level);
}
/* NOLINTEND(misc-no-recursion) */

void emit_throwable(struct emitter *out, const struct index *index, struct throwable *throwable)
{
	if (throwable->chain.count)
		emit_next(&(struct chain_writer){ out, index, throwable, 0 });
	emit_true_if_set(out, "more_causes", throwable->is_cut);
}
