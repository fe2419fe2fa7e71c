#include "view/page/trace.h"

#include "view/page/lists.h"
#include "view/trace/profile.h"

#define MAX_HEAT_ROWS 96
#define MAX_TABLE_ROWS 200
#define RECORDS_BUDGET (LIST_BUDGET / 4)

/* Adds the first records of a profile, as `profile --format json` writes them. */
static void add_records(struct emitter *out, const char *key, const struct overview *trace,
			enum overview_table table)
{
	struct output records = { .format = FORMAT_JSON, .fd = IN_MEMORY };
	size_t total = profile_write(&records, &trace->tables[table], MAX_TABLE_ROWS);
	AUTO_TEXT lines = records.text;
	struct page_list list = list_begin(out, key);
	for (size_t start = 0, end = 0; end < MIN(lines.count, RECORDS_BUDGET); end++) {
		if (lines.items[end] != '\n')
			continue;
		emit_key(out, NULL);
		text_bytes(out->text, lines.items + start, end - start);
		start = end + 1;
	}
	list_end(&list, total);
	out->text->failed |= lines.failed;
}

static bool is_touched(const struct overview *trace, size_t row)
{
	for (size_t column = 0; column < trace->columns; column++)
		if (trace->heat->columns[column].counts[row])
			return true;
	return false;
}

/* Sums some of the heat's rows into one of the page: a label, and a count for each column. */
static void add_heat_row(struct page_list *list, const struct overview *trace, const size_t *rows,
			 size_t count)
{
	const struct heat *heat = trace->heat;
	struct emitter *out = list->out;
	if (!list_row(list))
		return;
	if (*rows < HEAT_HEAP_ROWS)
		emit_address(out, NULL, heat->heap_start + *rows * heat->row_size);
	else
		emit_string(out, NULL, answer_kind_name(*rows - HEAT_HEAP_ROWS));
	emit_array(out, NULL);
	for (size_t column = 0; column < trace->columns; column++) {
		uint64_t sum = 0;
		for (size_t i = 0; i < count; i++)
			sum += heat->columns[column].counts[rows[i]];
		emit_number(out, NULL, sum);
	}
	emit_array_end(out);
	emit_array_end(out);
}

void page_trace(struct emitter *out, const struct overview *trace)
{
	if (!trace->heat)
		return;
	emit_number(out, "accesses", trace->accesses);
	emit_number(out, "column_lines", UINT64_C(1) << trace->heat->line_shift);
	emit_bool(out, "names_threads", trace->names_threads);
	page_string(out, "filter", trace->filter);
	emit_array(out, "trace_notes");
	VECTOR_FOR_EACH(item, &trace->remarks)
		page_string(out, NULL, item->text);
	emit_array_end(out);
	add_records(out, "fields", trace, TOP_FIELDS);
	add_records(out, "lines", trace, TOP_LINES);
	add_records(out, "sharing", trace, TOP_SHARED_LINES);
	emit_array(out, "pauses");
	for (size_t column = 0; column < trace->columns; column++)
		emit_number(out, NULL, trace->heat->columns[column].has_pause);
	emit_array_end(out);

	/* Parts of the heap that no access touched are left out. */
	size_t touched[HEAT_HEAP_ROWS], count = 0;
	for (size_t row = 0; row < HEAT_HEAP_ROWS; row++)
		if (is_touched(trace, row))
			touched[count++] = row;
	struct page_list list = list_begin(out, "heat");
	for (size_t first = 0, step = howmany(count, MAX_HEAT_ROWS); first < count; first += step)
		add_heat_row(&list, trace, touched + first, MIN(step, count - first));
	for (size_t row = HEAT_HEAP_ROWS; row < HEAT_ROWS; row++)
		if (is_touched(trace, row))
			add_heat_row(&list, trace, &row, 1);
	list_end(&list, list.count);
}
