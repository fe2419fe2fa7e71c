#include "view/trace/profile.h"

#include "base/string_pool.h"
#include "view/frames.h"
#include "view/label.h"

#define COUNT_WIDTH 12
#define MAX_RECORD_COLUMNS 32

struct profile_writer {
	struct text *text;
	struct profile *profile;
	enum format format;
	const char *column_names[MAX_RECORD_COLUMNS];
	struct columns columns;
	struct text scratch;
	uint64_t accesses;

	/* A key's name is a label or a folded stack in text, and otherwise a part of a record. */
	struct string_pool names;
	VECTOR(string_id) name_ids;                /* by the id of the key */
	struct columns data_columns, code_columns; /* those that the parts fill */
};

static const char *key_name(const struct profile_writer *writer, uint32_t id)
{
	return string_pool_get(&writer->names, writer->name_ids.items[id]);
}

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
	writer->data_columns = writer->columns;

	unsigned first = writer->columns.count;
	ADD_COLUMNS(writer, keys & CODE_KEYS, "code_kind");
	ADD_COLUMNS(writer, (keys & CODE_KEYS) && !(keys & CLASS_KEYS), "class");
	ADD_COLUMNS(writer, keys & CODE_KEYS, "method_class", "method", "descriptor", "module",
		    "symbol");
	ADD_COLUMNS(writer, keys & BY_LINE, "file", "line");
	writer->code_columns =
		(struct columns){ writer->column_names + first, writer->columns.count - first };

	ADD_COLUMNS(writer, keys & BY_OBJECT, "object");
	ADD_COLUMNS(writer, keys & BY_CACHELINE, "cacheline", "false_sharing", "written");
	ADD_COLUMNS(writer, keys & (BY_OBJECT | BY_CACHELINE), "epoch");
	ADD_COLUMNS(writer, keys & BY_THREAD, "thread", "thread_name");
	ADD_COLUMNS(writer, true, "actor", "reads", "writes", "accesses", "approximate", "share");
}

/* What stands for an address that the key does not apply to: "(stack)", "(heap: tlab)". */
static void add_bucket(struct text *text, enum answer_kind kind, bool unknown, const char *detail)
{
	text_name(text, unknown ? "(unknown " : "(", answer_kind_name(kind));
	if (detail)
		text_name(text, ": ", detail);
	text_char(text, ')');
}

static const char *key_field_name(const struct index *index, const struct data_key *key)
{
	return key->field == NO_ID ? NULL
				   : index_string(index, index_field(index, key->field)->name);
}

static void add_object_label(struct text *text, const struct index *index,
			     const struct data_key *key)
{
	text_name(text, "", class_name(index, key->class_id));
	watch_label_text(text, &(struct answer){ .label = key->label });
	if (key->field != NO_ID)
		text_name(text, ".", key_field_name(index, key));
	else if (key->part != AT_NOTHING)
		text_name(text, " ", answer_part_name(key->part));
	if (key->field != NO_ID && key->declared_in != key->class_id)
		text_enclosed(text, " (of ", class_name(index, key->declared_in), ')');
}

static void add_data_name(struct text *text, const struct profile_writer *writer,
			  const struct data_key *key)
{
	const struct profile *profile = writer->profile;
	const struct index *index = profile->index;
	if (writer->format != FORMAT_TEXT) {
		struct emitter out = emit_part(text, writer->format, writer->data_columns);
		emit_string(&out, "kind", answer_kind_name(key->kind));
		emit_string_if_set(&out, "status", key->unknown ? "unknown" : NULL);
		emit_string_if_set(&out, "class", class_name(index, key->class_id));
		emit_string_if_set(&out, "label", key->label);
		emit_string_if_set(&out, "part", answer_part_name(key->part));
		emit_string_if_set(&out, "field", key_field_name(index, key));
		emit_string_if_set(&out, "declared_in", class_name(index, key->declared_in));
		emit_string_if_set(&out, "what", key->what);
		emit_part_end(&out);
	} else if (!(profile->keys & CLASS_KEYS)) {
		text_name(text, key->unknown ? "unknown " : "", answer_kind_name(key->kind));
	} else if (key->kind != KIND_OBJECT) {
		add_bucket(text, key->kind, key->unknown, key->what);
	} else {
		add_object_label(text, index, key);
	}
}

/* Makes what was written since `start` one frame of a folded stack. */
static void seal_folded_frame(struct text *text, size_t start)
{
	for (size_t i = start; i < text->count; i++)
		if (text->items[i] == ';')
			text->items[i] = ':';
	text_char(text, ';');
}

static void add_code_label(struct text *text, const struct index *index, const struct code_key *key,
			   const char *symbol)
{
	if (key->method != NO_ID)
		method_text(text, index, key->method);
	else if (key->kind == KIND_NATIVE && symbol)
		text_name(text, "", symbol);
	else
		add_bucket(text, key->kind, key->unknown, symbol ?: key->module);
	if (key->line) {
		text_name(text, "(", key->file ?: "");
		text_number(text, ":", key->line);
		text_char(text, ')');
	}
}

static void emit_code_key(struct emitter *out, const struct profile *profile,
			  const struct code_key *key, const char *symbol)
{
	struct method_names method = method_names(profile->index, key->method);
	emit_string(out, "code_kind", key->method != NO_ID ? "java" : answer_kind_name(key->kind));
	if (!(profile->keys & CLASS_KEYS))
		emit_string_if_set(out, "class", method.class_name);
	emit_string_if_set(out, "method_class", method.class_name);
	emit_string_if_set(out, "method", method.name);
	emit_string_if_set(out, "descriptor", method.descriptor);
	emit_string_if_set(out, "module", key->module);
	emit_string_if_set(out, "symbol", symbol);
	emit_string_if_set(out, "file", key->file);
	emit_number_if_set(out, "line", key->line);
}

/* The key is NULL for no pc. A caller has a lower id than its callees, so it has a name already. */
static void add_code_name(struct text *text, const struct profile_writer *writer,
			  const struct code_key *key)
{
	const struct profile *profile = writer->profile;
	const char *mangled = key ? key->symbol : NULL;
	AUTO_FREE char *demangled = mangled ? demangle(mangled) : NULL;
	if (writer->format != FORMAT_TEXT) {
		struct emitter out = emit_part(text, writer->format, writer->code_columns);
		if (key)
			emit_code_key(&out, profile, key, demangled ?: mangled);
		emit_part_end(&out);
		return;
	}
	if (key && key->caller != NO_KEY)
		text_add(text, key_name(writer, key->caller));
	size_t start = text->count;
	if (key)
		add_code_label(text, profile->index, key, demangled ?: mangled);
	else
		text_add(text, "(no pc)");
	if (profile->keys & BY_CHAIN)
		seal_folded_frame(text, start);
}

static int compare_names(const struct tally_key *a, const struct tally_key *b, void *writer)
{
	return a->data != b->data ? strcmp(key_name(writer, a->data), key_name(writer, b->data))
				  : strcmp(key_name(writer, a->code), key_name(writer, b->code));
}

/*
 * Writes the name of each key once, however many rows have it, and sorts the rows. Keys that read
 * the same share their rows: text, for one, does not tell overloads apart. False if out of memory.
 */
static bool name_and_sort_rows(struct profile_writer *writer)
{
	struct profile *profile = writer->profile;
	size_t count = profile->table.keys.count;
	AUTO_FREE uint32_t *same = calloc(count, sizeof(*same));
	AUTO(id_map_free) struct id_map first_by_name = { 0 };
	AUTO_TEXT text = { 0 };
	if (!same || !VECTOR_APPEND(&writer->name_ids, NULL, count))
		return false;
	for (uint32_t id = NO_PC_KEY; id < count; id++) {
		const struct typed_key *key = &profile->table.keys.items[id];
		bool is_code = id == NO_PC_KEY || key->is_code;
		text.count = 0;
		if (is_code)
			add_code_name(&text, writer, key->is_code ? &key->code : NULL);
		else
			add_data_name(&text, writer, &key->data);
		const char *written = text_string(&text);
		writer->name_ids.items[id] =
			string_pool_intern(&writer->names, written, text.count);

		/* Data and code may read the same, as "(stack)" does, and must still stay apart. */
		uint64_t name = 2 * (uint64_t)writer->name_ids.items[id] + is_code;
		if (id_map_get(&first_by_name, name) == NO_ID)
			id_map_put(&first_by_name, name, id);
		same[id] = id_map_get(&first_by_name, name);
	}
	return !(text.failed || first_by_name.failed || writer->names.text.failed ||
		 writer->names.by_hash.failed) &&
	       profile_sort(profile, same, compare_names, writer);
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
	struct emitter out = emit_row(writer->text, writer->format, writer->columns);
	emit_finished_part(&out, key_name(writer, row->key.data), writer->data_columns);
	emit_finished_part(&out, key_name(writer, row->key.code), writer->code_columns);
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
		text_add(text, key_name(writer, row->key.code));

	start = text->count;
	if (writer->profile->keys & BY_CACHELINE)
		text_address(text, "", row->key.cache_line);
	end_name_part(writer, start);
	start = text->count;
	text_add(text, key_name(writer, row->key.data));
	if (row->key.object)
		text_address(text, " @", row->key.object);
	if (row->key.epoch && epoch_number(writer->profile->index, LAST_EPOCH))
		text_number(text, text->count > start ? " in epoch " : "in epoch ",
			    row->key.epoch - 1);
	end_name_part(writer, start);
	start = text->count;
	if (!folded)
		text_add(text, key_name(writer, row->key.code));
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
	} else if (writer->format == FORMAT_TEXT) {
		write_table_row(writer, row);
	} else {
		write_record(writer, row);
	}
}

size_t profile_write(struct output *output, struct profile *profile, size_t most_rows)
{
	struct profile_writer writer = { &output->text, profile, .format = output->format };
	choose_columns(&writer, profile->keys);
	output->text.failed |= !name_and_sort_rows(&writer);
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
	string_pool_free(&writer.names);
	vector_free(&writer.name_ids);
	return tally->rows.count;
}
