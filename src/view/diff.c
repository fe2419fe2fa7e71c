#include "view/diff.h"

#include <inttypes.h>

static const char *const diff_columns[] = {
	"class",       "instances", "bytes",         "instances_delta",
	"bytes_delta", "classes",   "classes_delta", "status",
};

static void add_line(struct text *text, const struct diff *diff, const struct class_change *change)
{
	const struct class_amount *now = &change->sides[DIFF_NEW];
	text_format(text, "%+14" PRId64 " %+12" PRId64 " %14" PRIu64 " %12" PRIu64,
		    bytes_delta(change), instances_delta(change), now->bytes, now->instances);
	text_name(text, diff->is_approximate ? "  ~" : "  ", change->name ?: "(total)");
	uint64_t before = change->sides[DIFF_OLD].classes;
	if (change->name && MAX(now->classes, before) > 1) {
		text_number(text, "  (", now->classes);
		text_add(text, now->classes == 1 ? " class" : " classes");
		if (before != now->classes)
			text_number(text, ", before ", before);
		text_char(text, ')');
	}
}

static void add_row(struct output *output, const struct diff *diff,
		    const struct class_change *change)
{
	struct emitter out = emit_row(&output->text, output->format, COLUMNS(diff_columns));
	emit_string(&out, "class", change->name);
	emit_number(&out, "instances", change->sides[DIFF_NEW].instances);
	emit_number(&out, "bytes", change->sides[DIFF_NEW].bytes);
	emit_signed(&out, "instances_delta", instances_delta(change));
	emit_signed(&out, "bytes_delta", bytes_delta(change));
	emit_number(&out, "classes", change->sides[DIFF_NEW].classes);
	emit_signed(&out, "classes_delta", classes_delta(change));
	emit_word(&out, "status", diff->is_approximate ? "approximate" : "exact");
	emit_end(&out);
}

void diff_write(struct output *output, const struct diff *diff)
{
	bool is_text = output->format == FORMAT_TEXT;
	output_heading(output, COLUMNS(diff_columns),
		       "        +bytes   +instances          bytes    instances  class");
	VECTOR_FOR_EACH(change, &diff->changes) {
		if (is_text)
			add_line(&output->text, diff, change);
		else
			add_row(output, diff, change);
		output_end_line(output);
	}
	if (is_text) {
		add_line(&output->text, diff, &diff->total);
		output_end_line(output);
	}
}
