#include "view/trace/profile_output.h"

#include <inttypes.h>

#include "view/label.h"

#define COUNT_WIDTH 12

struct profile_writer {
	struct cells cells;
	const struct string_pool *key_texts;
	struct id_map threads; /* the index's, by tid */
	struct text scratch;
	uint64_t accesses;
};

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct tally_row *a = left, *b = right;
	const struct string_pool *texts = context;
	if (a->accesses != b->accesses)
		return COMPARE(b->accesses, a->accesses);
	if (a->key.data != b->key.data)
		return strcmp(string_pool_get(texts, a->key.data),
			      string_pool_get(texts, b->key.data));
	if (a->key.code != b->key.code)
		return strcmp(string_pool_get(texts, a->key.code),
			      string_pool_get(texts, b->key.code));
	if (a->key.actor != b->key.actor)
		return COMPARE(a->key.actor, b->key.actor);
	return COMPARE(a->key.thread, b->key.thread) ?: COMPARE(a->key.object, b->key.object) ?:
	       COMPARE(a->key.cache_line, b->key.cache_line) ?: COMPARE(a->key.epoch, b->key.epoch);
}

/* Pin and QEMU number threads in their own way, so most of their numbers name none. */
static const char *thread_name(const struct profile_writer *writer, const struct tally_row *row)
{
	const struct index *index = writer->cells.index;
	uint32_t id = row->key.thread ? id_map_get(&writer->threads, row->key.thread - 1) : NO_ID;
	return id == NO_ID ? NULL : index_string(index, index_thread(index, id)->name);
}

/* The label of each part that was written, with commas between. */
static void add_written_parts(struct profile_writer *writer, const struct tally_row *row,
			      bool as_json)
{
	const struct cells *cells = &writer->cells;
	for (uint64_t left = row->written; left; left &= left - 1) {
		struct answer answer;
		resolve(cells->index, row->key.cache_line + __builtin_ctzll(left),
			epoch_with_number(cells->index, row->key.epoch - 1), &answer);
		struct text *label = as_json ? &writer->scratch : cells->text;
		writer->scratch.count = 0;
		if (left != row->written)
			text_add(cells->text, as_json ? "," : ", ");
		label_name(label, cells->index, &answer);
		if (answer.part == AT_ELEMENT)
			text_number(label, " ", answer.element);
		if (as_json)
			text_json(cells->text, text_string(label));
	}
}

static void add_cache_line_cells(struct profile_writer *writer, const struct tally_row *row)
{
	const struct cells *cells = &writer->cells;
	struct text *text = cells->text;
	bool json = cells->format == FORMAT_JSON;
	if (cell_begin(cells, "cacheline", true)) {
		text_address(text, json ? "\"" : "", row->key.cache_line);
		text_add(text, json ? "\"," : ",");
	}
	if (cell_begin(cells, "false_sharing", true))
		text_add(text, row_is_false_sharing(row) ? "true," : "false,");
	if (cell_begin(cells, "written", row->written)) {
		size_t start = text->count;
		text_add(text, json ? "[" : "");
		add_written_parts(writer, row, json);
		if (json)
			text_char(text, ']');
		else
			text_seal_csv(text, start);
		cell_end(cells);
	}
}

/* A fraction with a fixed number of places, without the cost of printf. */
static void add_fixed(struct text *text, double value, uint64_t scale)
{
	uint64_t scaled = (uint64_t)(value * (double)scale + 0.5);
	text_number(text, "", scaled / scale);
	size_t point = text->count;
	text_number(text, "", scale + scaled % scale);
	if (!text->failed)
		text->items[point] = '.';
}

static double share_of(const struct profile_writer *writer, const struct tally_row *row)
{
	return (double)row->accesses / (double)writer->accesses;
}

static void write_record(struct profile_writer *writer, const struct tally_row *row)
{
	const struct cells *cells = &writer->cells;
	struct text *text = cells->text;
	text_add(text, cells->format == FORMAT_JSON ? "{" : "");
	text_add(text, string_pool_get(writer->key_texts, row->key.data));
	text_add(text, string_pool_get(writer->key_texts, row->key.code));
	if (cells->keys & BY_OBJECT)
		cell_address(cells, "object", row->key.object);
	if (cells->keys & BY_CACHELINE)
		add_cache_line_cells(writer, row);
	if (cells->keys & (BY_OBJECT | BY_CACHELINE))
		cell_number(cells, "epoch", row->key.epoch, row->key.epoch - 1);
	if (cells->keys & BY_THREAD) {
		cell_number(cells, "thread", row->key.thread, row->key.thread - 1);
		cell_string(cells, "thread_name", thread_name(writer, row));
	}
	cell_string(cells, "actor", actor_name(row->key.actor));
	cell_number(cells, "reads", true, row->reads);
	cell_number(cells, "writes", true, row->writes);
	cell_number(cells, "accesses", true, row->accesses);
	cell_number(cells, "approximate", row->approximate, row->approximate);
	if (cells->heading) {
		text_add(text, "share");
	} else {
		cell_begin(cells, "share", true);
		add_fixed(text, share_of(writer, row), 1000000000);
		text_add(text, cells->format == FORMAT_JSON ? "}" : "");
	}
}

static void write_csv_heading(struct profile_writer *writer)
{
	struct answer any = unmapped_answer(0);
	writer->cells.heading = true;
	if (writer->cells.keys & DATA_KEYS)
		data_cells(&writer->cells, &any);
	if (writer->cells.keys & CODE_KEYS)
		code_cells(&writer->cells, &any);
	write_record(writer, &(struct tally_row){ 0 });
	writer->cells.heading = false;
}

static void align_right(struct text *text, size_t start, size_t width)
{
	size_t length = text->count - start, padding = width - MIN(width - 1, length);
	if (VECTOR_APPEND(text, NULL, padding)) {
		memmove(text->items + start + padding, text->items + start, length);
		memset(text->items + start, ' ', padding);
	}
}

static void add_count(struct text *text, uint64_t count)
{
	size_t start = text->count;
	text_number(text, "", count);
	align_right(text, start, COUNT_WIDTH);
}

/* Ends a part of a row's name, if anything was written since `start`. */
static void end_name_part(const struct cells *cells, size_t start)
{
	if (cells->text->count == start)
		return;
	if (cells->keys & BY_CHAIN)
		seal_folded_frame(cells->text, start);
	else
		text_add(cells->text, "  ");
}

static void add_row_name(struct profile_writer *writer, const struct tally_row *row)
{
	const struct cells *cells = &writer->cells;
	struct text *text = cells->text;
	bool folded = cells->keys & BY_CHAIN;
	size_t start = text->count;
	if (row->key.actor)
		text_name(text, "by the ", actor_name(row->key.actor));
	end_name_part(cells, start);
	start = text->count;
	if (row->key.thread)
		text_number(text, "thread ", row->key.thread - 1);
	else if (cells->keys & BY_THREAD)
		text_add(text, "(no thread)");
	if (thread_name(writer, row) && *thread_name(writer, row))
		text_name(text, " ", thread_name(writer, row));
	end_name_part(cells, start);
	if (folded)
		text_add(text, string_pool_get(writer->key_texts, row->key.code));

	start = text->count;
	if (cells->keys & BY_CACHELINE)
		text_address(text, "", row->key.cache_line);
	end_name_part(cells, start);
	start = text->count;
	text_add(text, string_pool_get(writer->key_texts, row->key.data));
	if (row->key.object)
		text_address(text, " @", row->key.object);
	if (row->key.epoch && epoch_number(cells->index, LAST_EPOCH))
		text_number(text, text->count > start ? " in epoch " : "in epoch ",
			    row->key.epoch - 1);
	end_name_part(cells, start);
	start = text->count;
	if (!folded)
		text_add(text, string_pool_get(writer->key_texts, row->key.code));
	end_name_part(cells, start);
	if (!text->failed)
		text->count -= folded ? 1 : 2;
}

static void write_table_row(struct profile_writer *writer, const struct tally_row *row)
{
	struct text *text = writer->cells.text;
	add_count(text, row->accesses);
	size_t start = text->count;
	add_fixed(text, 100 * share_of(writer, row), 100);
	text_char(text, '%');
	align_right(text, start, sizeof(" 100.00%"));
	add_count(text, row->reads);
	add_count(text, row->writes);
	text_add(text, row->approximate ? "  ~" : "  ");
	add_row_name(writer, row);
	if (row->written) {
		text_add(text, row_is_false_sharing(row) ? "  FALSE SHARING? several threads write "
							 : "  written: ");
		add_written_parts(writer, row, false);
	}
}

static void write_row(struct profile_writer *writer, const struct tally_row *row)
{
	if (writer->cells.keys & BY_CHAIN) {
		add_row_name(writer, row);
		text_number(writer->cells.text, " ", row->accesses);
	} else if (writer->cells.format == FORMAT_TEXT) {
		write_table_row(writer, row);
	} else {
		write_record(writer, row);
	}
}

void write_profile(struct output *output, struct cells cells, struct tally *tally,
		   const struct string_pool *key_texts, size_t most_rows)
{
	struct profile_writer writer = { .cells = cells, .key_texts = key_texts };
	for (uint32_t id = 0; id < index_count(cells.index, SECTION_THREADS); id++)
		if (index_thread(cells.index, id)->tid)
			id_map_put(&writer.threads, index_thread(cells.index, id)->tid, id);
	VECTOR_FOR_EACH(row, &tally->rows)
		writer.accesses += row->accesses;
	if (tally->rows.count)
		qsort_r(tally->rows.items, tally->rows.count, sizeof(struct tally_row),
			compare_rows, (void *)key_texts);

	tally->rows.count = MIN(tally->rows.count, most_rows);
	if (cells.format == FORMAT_CSV)
		write_csv_heading(&writer);
	else if (cells.format == FORMAT_TEXT && !(cells.keys & BY_CHAIN))
		text_add(cells.text, "    accesses    share       reads      writes  what");
	if (cells.text->count)
		output_end_line(output);
	VECTOR_FOR_EACH(row, &tally->rows) {
		write_row(&writer, row);
		if (!output_end_line(output))
			break;
	}
	output->text.failed |= writer.scratch.failed || writer.threads.failed;
	vector_free(&writer.scratch);
	id_map_free(&writer.threads);
}
