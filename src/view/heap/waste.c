#include "view/heap/waste.h"

#include <inttypes.h>

#include "query/names.h"

static const char *const waste_columns[] = { "what",        "class", "count",  "bytes",  "holder",
					     "declared_in", "field", "static", "example" };

static const struct {
	const char *word;
	const char *phrase;
} kinds[WASTE_KIND_COUNT] = {
	[WASTE_DUPLICATE_STRING] = { "duplicate_strings", "duplicate strings" },
	[WASTE_DUPLICATE_ARRAY] = { "duplicate_arrays", "duplicate arrays" },
	[WASTE_EMPTY_COLLECTION] = { "empty_collections", "empty collections" },
	[WASTE_SPARSE_COLLECTION] = { "sparse_collections", "sparse collections" },
	[WASTE_BOX] = { "boxes", "boxes" },
	[WASTE_PADDING] = { "padding", "padding" },
};

static void figures_text(struct text *text, const struct waste_row *row)
{
	text_format(text, "%12" PRIu64 " %10" PRIu64 "  ", row->bytes, row->count);
}

static void row_text(struct text *text, const struct index *index, const struct waste_row *row)
{
	figures_text(text, row);
	text_format(text, "%-18s  ", kinds[row->kind].phrase);
	text_name(text, "", class_name(index, row->class_id));
	if (row->field == NO_ID) {
		text_add(text, " in no field");
	} else {
		text_name(text, " in ", class_name(index, row->declared_in));
		text_name(text, ".", index_string(index, index_field(index, row->field)->name));
	}
	text_address(text, ", such as ", row->example);
}

static void emit_waste_row(struct output *output, const struct waste_row *row)
{
	const struct index *index = output->index;
	struct emitter out = emit_row(&output->text, output->format, COLUMNS(waste_columns));
	emit_word(&out, "what", kinds[row->kind].word);
	emit_string(&out, "class", class_name(index, row->class_id));
	emit_number(&out, "count", row->count);
	emit_number(&out, "bytes", row->bytes);
	if (row->field != NO_ID) {
		const struct field_record *field = index_field(index, row->field);
		const char *class = class_name(index, row->declared_in);
		AUTO_TEXT holder = { 0 };
		text_format(&holder, "%s.%s", class, index_string(index, field->name));
		emit_string(&out, "holder", text_string(&holder));
		emit_string(&out, "declared_in", class);
		emit_string(&out, "field", index_string(index, field->name));
		emit_bool(&out, "static", field->traits & FIELD_STATIC);
		output->text.failed |= holder.failed;
	}
	emit_address(&out, "example", row->example);
	emit_end(&out);
}

static void totals_text(struct text *text, const struct waste *waste)
{
	struct waste_row totals[WASTE_KIND_COUNT] = { 0 };
	uint64_t bytes = 0;
	VECTOR_FOR_EACH(row, &waste->rows) {
		totals[row->kind].count += row->count;
		totals[row->kind].bytes += row->bytes;
		bytes += row->bytes;
	}
	text_char(text, '\n');
	for (size_t kind = 0; kind < WASTE_KIND_COUNT; kind++) {
		figures_text(text, &totals[kind]);
		text_format(text, "%s in all\n", kinds[kind].phrase);
	}
	text_format(text, "%12" PRIu64 " %10s  of %" PRIu64 " live bytes (%.1f%%)\n", bytes, "",
		    waste->live_bytes, 100.0 * (double)bytes / (double)MAX(waste->live_bytes, 1));
}

void write_waste(struct output *output, const struct waste *waste, uint64_t limit)
{
	size_t count = MIN(waste->rows.count, limit);
	output_heading(output, COLUMNS(waste_columns),
		       "       bytes      count  what                class and holder");
	for (size_t i = 0; i < count; i++) {
		if (output->format == FORMAT_TEXT)
			row_text(&output->text, output->index, &waste->rows.items[i]);
		else
			emit_waste_row(output, &waste->rows.items[i]);
		output_end_line(output);
	}
	if (output->format != FORMAT_TEXT)
		return;
	if (count < waste->rows.count)
		text_format(&output->text, "... and %zu more; see --limit\n",
			    waste->rows.count - count);
	totals_text(&output->text, waste);
}
