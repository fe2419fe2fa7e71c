#include "view/trace/profile.h"

#include "view/label.h"
#include "view/trace/key_names.h"

#define COUNT_WIDTH 12

#define MAX_RECORD_COLUMNS 32

struct profile_writer {
	struct text *text;
	const struct profile *profile;
	struct key_names names;
	const char *column_names[MAX_RECORD_COLUMNS];
	struct columns columns;
	struct text scratch;
	uint64_t accesses;
};

/* Takes names up to a NULL. */
static void add_columns(struct profile_writer *writer, bool wanted, const char *const *names)
{
	while (wanted && *names)
		writer->column_names[writer->columns.count++] = *names++;
}

#define ADD_COLUMNS(writer, wanted, ...)                                                           \
	add_columns(writer, wanted, (const char *[]){ __VA_ARGS__, NULL })

static void choose_columns(struct profile_writer *writer, unsigned keys)
{
	writer->columns.names = writer->column_names;
	ADD_COLUMNS(writer, keys & DATA_KEYS, "kind", "status");
	ADD_COLUMNS(writer, keys & CLASS_KEYS, "class");
	ADD_COLUMNS(writer, keys & BY_OBJECT, "label");
	ADD_COLUMNS(writer, keys & BY_FIELD, "part", "field", "declared_in");
	ADD_COLUMNS(writer, keys & CLASS_KEYS, "what");
	writer->names.data_columns = writer->columns;

	unsigned first = writer->columns.count;
	ADD_COLUMNS(writer, keys & CODE_KEYS, "code_kind");
	ADD_COLUMNS(writer, (keys & CODE_KEYS) && !(keys & CLASS_KEYS), "class");
	ADD_COLUMNS(writer, keys & CODE_KEYS, "method_class", "method", "descriptor", "module",
		    "symbol");
	ADD_COLUMNS(writer, keys & BY_LINE, "file", "line");
	writer->names.code_columns =
		(struct columns){ writer->column_names + first, writer->columns.count - first };

	ADD_COLUMNS(writer, keys & BY_OBJECT, "object");
	ADD_COLUMNS(writer, keys & BY_CACHELINE, "cacheline", "false_sharing", "written");
	ADD_COLUMNS(writer, keys & (BY_OBJECT | BY_CACHELINE), "epoch");
	ADD_COLUMNS(writer, keys & BY_THREAD, "thread", "thread_name");
	ADD_COLUMNS(writer, true, "actor", "reads", "writes", "accesses", "approximate", "share");
}

static void add_part_label(struct text *text, const struct index *index, const struct answer *part)
{
	label_name(text, index, part);
	if (part->part == AT_ELEMENT)
		text_number(text, " ", part->element);
}

static void add_written_parts(struct profile_writer *writer, const struct tally_row *row)
{
	struct answer part;
	for (uint64_t left = row->written; next_written_part(writer->profile, row, &left, &part);) {
		add_part_label(writer->text, writer->profile->index, &part);
		text_add(writer->text, left ? ", " : "");
	}
}

static void emit_written_parts(struct profile_writer *writer, struct emitter *out,
			       const struct tally_row *row)
{
	if (!out->json) {
		size_t start = emit_key(out, "written");
		add_written_parts(writer, row);
		text_seal_csv(out->text, start);
		return;
	}
	struct answer part;
	emit_array(out, "written");
	for (uint64_t left = row->written; next_written_part(writer->profile, row, &left, &part);) {
		writer->scratch.count = 0;
		add_part_label(&writer->scratch, writer->profile->index, &part);
		emit_string(out, NULL, text_string(&writer->scratch));
	}
	emit_array_end(out);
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
	const struct key_names *names = &writer->names;
	struct emitter out = emit_row(writer->text, names->format, writer->columns);
	emit_finished_part(&out, key_name(names, row->key.data), names->data_columns);
	emit_finished_part(&out, key_name(names, row->key.code), names->code_columns);
	emit_address_if_set(&out, "object", row->key.object);
	if (writer->profile->keys & BY_CACHELINE) {
		emit_address(&out, "cacheline", row->key.cache_line);
		emit_bool(&out, "false_sharing", row_is_false_sharing(row));
	}
	if (row->written)
		emit_written_parts(writer, &out, row);
	if (row->key.epoch)
		emit_number(&out, "epoch", row->key.epoch - 1);
	if (row->key.thread) {
		emit_number(&out, "thread", row->key.thread - 1);
		emit_string_if_set(&out, "thread_name", profile_thread_name(writer->profile, row));
	}
	emit_string_if_set(&out, "actor", actor_name(row->key.actor));
	emit_number(&out, "reads", row->reads);
	emit_number(&out, "writes", row->writes);
	emit_number(&out, "accesses", row->accesses);
	emit_number_if_set(&out, "approximate", row->approximate);
	emit_key(&out, "share");
	add_fixed(out.text, share_of(writer, row), 1000000000);
	emit_end(&out);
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
static void end_name_part(const struct profile_writer *writer, size_t start)
{
	if (writer->text->count == start)
		return;
	if (writer->profile->keys & BY_CHAIN)
		seal_folded_frame(writer->text, start);
	else
		text_add(writer->text, "  ");
}

static void add_row_name(struct profile_writer *writer, const struct tally_row *row)
{
	struct text *text = writer->text;
	bool folded = writer->profile->keys & BY_CHAIN;
	size_t start = text->count;
	if (row->key.actor)
		text_name(text, "by the ", actor_name(row->key.actor));
	end_name_part(writer, start);
	start = text->count;
	if (row->key.thread)
		text_number(text, "thread ", row->key.thread - 1);
	else if (writer->profile->keys & BY_THREAD)
		text_add(text, "(no thread)");
	const char *thread = profile_thread_name(writer->profile, row);
	if (thread && *thread)
		text_name(text, " ", thread);
	end_name_part(writer, start);
	if (folded)
		text_add(text, key_name(&writer->names, row->key.code));

	start = text->count;
	if (writer->profile->keys & BY_CACHELINE)
		text_address(text, "", row->key.cache_line);
	end_name_part(writer, start);
	start = text->count;
	text_add(text, key_name(&writer->names, row->key.data));
	if (row->key.object)
		text_address(text, " @", row->key.object);
	if (row->key.epoch && epoch_number(writer->profile->index, LAST_EPOCH))
		text_number(text, text->count > start ? " in epoch " : "in epoch ",
			    row->key.epoch - 1);
	end_name_part(writer, start);
	start = text->count;
	if (!folded)
		text_add(text, key_name(&writer->names, row->key.code));
	end_name_part(writer, start);
	if (!text->failed)
		text->count -= folded ? 1 : 2;
}

static void write_table_row(struct profile_writer *writer, const struct tally_row *row)
{
	struct text *text = writer->text;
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
		add_written_parts(writer, row);
	}
}

static void write_row(struct profile_writer *writer, const struct tally_row *row)
{
	if (writer->profile->keys & BY_CHAIN) {
		add_row_name(writer, row);
		text_number(writer->text, " ", row->accesses);
	} else if (writer->names.format == FORMAT_TEXT) {
		write_table_row(writer, row);
	} else {
		write_record(writer, row);
	}
}

size_t profile_write(struct output *output, struct profile *profile, size_t most_rows)
{
	struct profile_writer writer = { &output->text, profile, .names.format = output->format };
	choose_columns(&writer, profile->keys);
	if (!name_and_sort_rows(profile, &writer.names))
		output->text.failed = true;
	const struct tally *tally = &profile->tally;
	VECTOR_FOR_EACH(row, &tally->rows)
		writer.accesses += row->accesses;

	if (!(profile->keys & BY_CHAIN))
		output_heading(output, writer.columns,
			       "    accesses    share       reads      writes  what");
	for (size_t i = 0; i < MIN(tally->rows.count, most_rows) && !output->text.failed; i++) {
		write_row(&writer, &tally->rows.items[i]);
		if (!output_end_line(output))
			break;
	}
	output->text.failed |= writer.scratch.failed;
	vector_free(&writer.scratch);
	key_names_free(&writer.names);
	return tally->rows.count;
}
