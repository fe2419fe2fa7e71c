#include "view/histo.h"
#include "view/row.h"

#include <inttypes.h>

#define HISTO_COLUMNS(X) X(class) X(instances) X(bytes)
enum {
	HISTO_COLUMNS(COLUMN_NUMBER)
};
static const char *const histo_columns[] = { HISTO_COLUMNS(COLUMN_NAME) };

static void add_line(struct text *text, uint64_t instances, uint64_t bytes, const char *name)
{
	text_format(text, "%12" PRIu64 " %14" PRIu64, instances, bytes);
	text_name(text, "  ", name);
	text_char(text, '\n');
}

void histo_top_text(struct text *text, const struct histogram *histogram, size_t limit)
{
	text_format(text, "%12s %14s  %s\n", "instances", "bytes", "class");
	for (size_t i = 0; i < MIN(limit, histogram->classes.count); i++) {
		const struct class_total *total = &histogram->classes.items[i];
		add_line(text, total->instances, total->bytes, total->name);
	}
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
	for (size_t i = 0; i < histogram->classes.count; i++) {
		const struct class_total *total = &histogram->classes.items[i];
		struct row row = row_begin(&output->text, output->format, COLUMNS(histo_columns));
		row_string(&row, COLUMN_class, total->name);
		row_number(&row, COLUMN_instances, (int64_t)total->instances);
		row_number(&row, COLUMN_bytes, (int64_t)total->bytes);
		row_end(&row);
		output_end_line(output);
	}
}
