#include "emit/emit.h"

void columns_header(struct text *text, struct columns columns, const char *prefix)
{
	for (unsigned i = 0; i < columns.count; i++)
		text_format(text, "%s%s%s", i ? "," : "", prefix, columns.names[i]);
}

struct emitter emit_part(struct text *text, enum format format, struct columns columns)
{
	return (struct emitter){ .text = text, .json = format == FORMAT_JSON, .columns = columns };
}

struct emitter emit_row(struct text *text, enum format format, struct columns columns)
{
	if (format == FORMAT_JSON)
		text_char(text, '{');
	return emit_part(text, format, columns);
}

struct emitter emit_document(struct text *text, enum format format)
{
	if (format == FORMAT_CSV)
		text_add(text, "key,value");
	return emit_row(text, format, (struct columns){ 0 });
}

void emit_end(struct emitter *out)
{
	if (out->json)
		text_char(out->text, '}');
	else
		for (; out->column + 1 < out->columns.count; out->column++)
			text_char(out->text, ',');
}

static void start_member(struct emitter *out, const char *key)
{
	size_t length = key ? strlen(key) : 0;
	char *end = text_room(out->text, length);
	if (UNLIKELY(!end))
		return;
	if (out->needs_comma)
		*end++ = ',';
	out->needs_comma = true;
	if (key) {
		*end++ = '"';
		end = mempcpy(end, key, length);
		*end++ = '"';
		*end++ = ':';
	}
	out->text->count = end - out->text->items;
}

/* A key that no remaining column has fails the text, so no value lands in a wrong column. */
static void skip_to_column(struct emitter *out, const char *key)
{
	for (; out->column < out->columns.count; out->column++) {
		const char *name = out->columns.names[out->column];
		if (name == key || (*name == *key && !strcmp(name, key)))
			return;
		text_char(out->text, ',');
	}
	out->text->failed = true;
}

/* Puts a key, or else the next index of the open array, at the end of a CSV document's path. */
static void enter_path(struct emitter *out, const char *key)
{
	if (out->columns.count || out->depth + 1 >= MAX_PATH_STEPS) {
		out->text->failed = true;
		return;
	}
	out->path[out->depth].elements++;
	out->path[++out->depth] = (struct path_step){ key, 0 };
}

static void leave_path(struct emitter *out)
{
	if (out->depth)
		out->depth--;
}

static void start_path_row(struct emitter *out, const char *key)
{
	enter_path(out, key);
	for (unsigned i = 1; i <= out->depth; i++) {
		const char *before = i == 1 ? "\n" : ".";
		if (out->path[i].key)
			text_name(out->text, before, out->path[i].key);
		else
			text_number(out->text, before, out->path[i - 1].elements - 1);
	}
	text_char(out->text, ',');
	leave_path(out);
}

size_t emit_key(struct emitter *out, const char *key)
{
	if (out->json)
		start_member(out, key);
	else if (out->columns.count)
		skip_to_column(out, key);
	else
		start_path_row(out, key);
	return out->text->count;
}

static void open_nested(struct emitter *out, const char *key, char bracket)
{
	if (!out->json) {
		enter_path(out, key);
		return;
	}
	start_member(out, key);
	text_char(out->text, bracket);
	out->needs_comma = false;
}

static void close_nested(struct emitter *out, char bracket)
{
	if (!out->json) {
		leave_path(out);
		return;
	}
	text_char(out->text, bracket);
	out->needs_comma = true;
}

void emit_object(struct emitter *out, const char *key)
{
	open_nested(out, key, '{');
}

void emit_object_end(struct emitter *out)
{
	close_nested(out, '}');
}

void emit_array(struct emitter *out, const char *key)
{
	open_nested(out, key, '[');
}

void emit_array_end(struct emitter *out)
{
	close_nested(out, ']');
}

void emit_string(struct emitter *out, const char *key, const char *raw)
{
	emit_key(out, key);
	if (out->json)
		text_json(out->text, raw);
	else
		text_csv(out->text, raw);
}

void emit_word(struct emitter *out, const char *key, const char *word)
{
	emit_key(out, key);
	if (out->json)
		text_char(out->text, '"');
	text_add(out->text, word);
	if (out->json)
		text_char(out->text, '"');
}

void emit_number(struct emitter *out, const char *key, uint64_t value)
{
	emit_key(out, key);
	text_number(out->text, "", value);
}

void emit_signed(struct emitter *out, const char *key, int64_t value)
{
	emit_key(out, key);
	text_signed(out->text, "", value);
}

void emit_address(struct emitter *out, const char *key, uint64_t address)
{
	emit_key(out, key);
	text_address(out->text, out->json ? "\"" : "", address);
	if (out->json)
		text_char(out->text, '"');
}

void emit_bool(struct emitter *out, const char *key, bool value)
{
	emit_key(out, key);
	text_add(out->text, value ? "true" : "false");
}

void emit_range(struct emitter *out, struct range range)
{
	emit_address(out, "start", range.start);
	emit_address(out, "end", range.end);
}

void emit_string_if_set(struct emitter *out, const char *key, const char *raw)
{
	if (raw && *raw)
		emit_string(out, key, raw);
}

void emit_number_if_set(struct emitter *out, const char *key, uint64_t value)
{
	if (value)
		emit_number(out, key, value);
}

void emit_address_if_set(struct emitter *out, const char *key, uint64_t address)
{
	if (address)
		emit_address(out, key, address);
}

void emit_true_if_set(struct emitter *out, const char *key, bool value)
{
	if (value)
		emit_bool(out, key, true);
}

void emit_json(struct emitter *out, const char *key, struct text *json)
{
	emit_key(out, key);
	if (out->json)
		text_add(out->text, text_string(json));
	else
		text_csv(out->text, text_string(json));
	out->text->failed |= json->failed;
}

void emit_part_end(struct emitter *out)
{
	if (out->json)
		start_member(out, NULL);
	else
		for (; out->column < out->columns.count; out->column++)
			text_char(out->text, ',');
}

void emit_finished_part(struct emitter *out, const char *part, struct columns columns)
{
	if (!*part)
		return;
	emit_key(out, out->json ? NULL : columns.names[0]);
	text_add(out->text, part);
	out->needs_comma = false;
	out->column += columns.count;
}
