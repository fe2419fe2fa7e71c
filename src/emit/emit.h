/*
 * The one writer of JSON and CSV. It appends each value to a text as soon as it is given, so a
 * record of any size needs no tree in memory. It adds no newline after a record.
 *
 *	struct emitter out = emit_row(text, format, COLUMNS(names));
 *	emit_string(&out, "class", name);
 *	emit_number(&out, "bytes", bytes);
 *	emit_end(&out);
 *
 * Keys are our own words and are not escaped. An element of an array has the key NULL.
 */
#pragma once

#include "emit/escape.h"

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
};

/* The keys of a CSV table, in their order. */
struct columns {
	const char *const *names;
	unsigned count;
};

#define COLUMNS(names) ((struct columns){ names, COUNT_OF(names) })

/* The names, each after the prefix, with commas between. */
void columns_header(struct text *text, struct columns columns, const char *prefix);

/* How deep a document may nest in CSV. JSON has no limit. */
#define MAX_PATH_STEPS 8

/* An open object or array of a CSV document. */
struct path_step {
	const char *key;   /* NULL if the step is an element of an array */
	uint32_t elements; /* how many values the step holds so far */
};

struct emitter {
	struct text *text;
	bool json;
	bool needs_comma;       /* JSON */
	struct columns columns; /* a CSV row */
	unsigned column;
	unsigned depth; /* a CSV document */
	struct path_step path[MAX_PATH_STEPS];
};

/*
 * Begins a record of a list: a JSON object, or a row of a CSV table. A row takes its values in the
 * order of the columns, leaves a column that it skips empty, and cannot nest.
 */
struct emitter emit_row(struct text *text, enum format format, struct columns columns);

/*
 * Begins a record that stands alone: a JSON object, or a CSV table of `key,value` whose keys are
 * paths such as heap.spaces.0.name.
 */
struct emitter emit_document(struct text *text, enum format format);

/* Ends a row or a document. */
void emit_end(struct emitter *out);

void emit_object(struct emitter *out, const char *key);
void emit_object_end(struct emitter *out);
void emit_array(struct emitter *out, const char *key);
void emit_array_end(struct emitter *out);

/* Adds an object, whose members a function writes from the remaining arguments. */
#define EMIT_OBJECT(out, key, add_members, ...)                                                    \
	(emit_object(out, key), add_members(out, __VA_ARGS__), emit_object_end(out))

/* The string is the target's, and may be any bytes. */
void emit_string(struct emitter *out, const char *key, const char *raw);

/* A word of ours, in letters and _, which needs no escaping and so costs less than a string. */
void emit_word(struct emitter *out, const char *key, const char *word);

void emit_number(struct emitter *out, const char *key, uint64_t value);
void emit_signed(struct emitter *out, const char *key, int64_t value);
void emit_address(struct emitter *out, const char *key, uint64_t address);
void emit_bool(struct emitter *out, const char *key, bool value);

/* The members `start` and `end`. */
void emit_range(struct emitter *out, struct range range);

/* These leave out a value that is NULL, empty, zero or false. */
void emit_string_if_set(struct emitter *out, const char *key, const char *raw);
void emit_number_if_set(struct emitter *out, const char *key, uint64_t value);
void emit_address_if_set(struct emitter *out, const char *key, uint64_t address);
void emit_true_if_set(struct emitter *out, const char *key, bool value);

/* A value that another emitter has written as JSON. CSV shows that JSON in one cell. */
void emit_json(struct emitter *out, const char *key, struct text *json);

/*
 * A part is a run of values that many rows share, and is written only once. It fills some adjacent
 * columns, which are not a row's last, and ends with the separator before the next value.
 */
struct emitter emit_part(struct text *text, enum format format, struct columns columns);
void emit_part_end(struct emitter *out);

/* Adds such a part to a row, which must then get another value. */
void emit_finished_part(struct emitter *out, const char *part, struct columns columns);

/*
 * Moves to a key, for a value that the caller appends to `out->text` itself: a bare word such as
 * null, or a cell that it seals with text_seal_csv(). Gives the offset at which the value starts.
 */
size_t emit_key(struct emitter *out, const char *key);
