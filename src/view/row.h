/*
 * One record of a list, as a JSON object or a CSV row, appended straight to a text.
 * Values are given in ascending column order; a column that is skipped is left out, or empty.
 */
#ifndef JCOREADDR_VIEW_ROW_H
#define JCOREADDR_VIEW_ROW_H

#include "emit/emit.h"

/* For a list X(key) X(key) ...: the enumerators COLUMN_key, and the names. */
#define COLUMN_NUMBER(key) COLUMN_##key,
#define COLUMN_NAME(key) #key,

struct row {
	struct text *text;
	struct columns columns;
	bool json;
	unsigned commas; /* CSV: written so far. JSON: whether the next key needs one. */
};

/* The format is JSON or CSV. */
struct row row_begin(struct text *text, enum format format, struct columns columns);

/* Adds no newline. */
void row_end(struct row *row);

/* Moves to a column; the caller appends its value. */
void row_column(struct row *row, unsigned column);

/* A NULL or empty string is skipped. */
void row_string(struct row *row, unsigned column, const char *raw);
void row_number(struct row *row, unsigned column, int64_t value);
void row_address(struct row *row, unsigned column, uint64_t address);
void row_bool(struct row *row, unsigned column, bool value);

#endif
