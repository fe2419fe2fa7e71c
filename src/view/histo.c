#include "view/histo.h"

#include <inttypes.h>

static const char *const histo_columns[] = { "class", "instances", "bytes" };

static void add_line(struct text *text, uint64_t instances, uint64_t bytes, const char *name)
{
	text_format(text, "%12" PRIu64 " %14" PRIu64, instances, bytes);
	text_enclosed(text, "  ", name, '\n');
}

void histo_top_text(struct text *text, const struct histogram *histogram, size_t limit)
{
	text_format(text, "%12s %14s  %s\n", "instances", "bytes", "class");
	for (size_t i = 0; i < MIN(limit, histogram->classes.count); i++) {
		const struct class_total *total = &histogram->classes.items[i];
		add_line(text, total->instances, total->bytes, total->name);
	}
}

void emit_class_total(struct emitter *out, const struct class_total *total)
{
	emit_string_if_set(out, "class", total->name);
	emit_number(out, "instances", total->instances);
	emit_number(out, "bytes", total->bytes);
}

void histo_write(struct output *output, const struct histogram *histogram)
{
	if (output->format == FORMAT_TEXT) {
		if (histogram->unknown_reason)
			return;
		histo_top_text(&output->text, histogram, SIZE_MAX);
		add_line(&output->text, histogram->objects, histogram->used, "(total)");
		return;
	}
	output_heading(output, COLUMNS(histo_columns), NULL);
	VECTOR_FOR_EACH(total, &histogram->classes) {
		struct emitter out =
			emit_row(&output->text, output->format, COLUMNS(histo_columns));
		emit_class_total(&out, total);
		emit_end(&out);
		output_end_line(output);
	}
}
