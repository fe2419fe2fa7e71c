#include "view/instructions.h"

#include <stdio.h>

#include "view/frames.h"
#include "view/label.h"

#define TEXT_WIDTH 56

/* Adds a comment with the source of an instruction, unless it is the one that was `shown` last. */
static void add_source(struct text *text, const struct index *index, const struct answer *place,
		       struct text *shown)
{
	struct text source = { 0 };
	if (place->scope != NO_ID) {
		frames_text(&source, index, index_code(index, place->code), place->scope);
	} else if (place->line) {
		text_name(&source, "", place->file);
		text_number(&source, ":", place->line);
	} else if (place->code != NO_ID) {
		text_add(&source, place->part == AT_STUBS ? "stubs" : "no line is recorded");
	}
	if (source.count && strcmp(text_string(&source), text_string(shown)) != 0)
		text_format(text, "\n    ; %s%s", place->scope == NO_ID ? "" : "~",
			    text_string(&source));
	text->failed |= source.failed;
	vector_free(shown);
	*shown = source;
}

void instructions_text(struct text *text, struct instruction_reader reader, uint64_t marked)
{
	AUTO_TEXT shown_source = { 0 };
	uint64_t first = reader.left.start;
	for (struct listed_instruction listed; next_instruction(&reader, &listed);) {
		add_source(text, reader.index, &listed.place, &shown_source);
		size_t start = text->count;
		bool is_marked = marked - listed.place.address < listed.decoded.size;
		text_address(text, is_marked ? "\n => " : "\n    ", listed.place.address);
		text_format(text, "  %s", listed.decoded.text);
		if (listed.has_target) {
			text_end_column(text, start, TEXT_WIDTH);
			text_add(text, "; ");
			label_name(text, reader.index, &listed.target.answer);
		}
	}
	if (reader.left.start == first)
		text_add(text, "\n    the core lacks these bytes");
}

void emit_instructions(struct emitter *out, struct instruction_reader reader)
{
	const struct index *index = reader.index;
	emit_array(out, "instructions");
	for (struct listed_instruction listed; next_instruction(&reader, &listed);) {
		const struct answer *place = &listed.place;
		char bytes[2 * sizeof(listed.bytes) + 1] = "";
		for (size_t i = 0; i < listed.decoded.size; i++)
			snprintf(bytes + 2 * i, sizeof("ff"), "%02x", listed.bytes[i]);
		emit_object(out, NULL);
		emit_address(out, "address", place->address);
		emit_string(out, "bytes", bytes);
		emit_string_if_set(out, "text", listed.decoded.text);
		if (place->scope != NO_ID)
			emit_frames(out, index, index_code(index, place->code), place->scope);
		emit_string_if_set(out, "file", place->file);
		emit_number_if_set(out, "line", place->line);
		if (listed.has_target)
			emit_label(out, "target", index, &listed.target);
		emit_object_end(out);
	}
	emit_array_end(out);
}
