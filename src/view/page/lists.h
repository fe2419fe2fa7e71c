/* The lists and strings of the JSON that page.js draws. Rows are arrays, to keep it small. */
#pragma once

#include "emit/emit.h"

/* A list takes no more rows once it has this size, which keeps the page small and quick. */
#define LIST_BUDGET (1536 * KIB)

struct page_list {
	struct emitter *out;
	const char *key;
	size_t start;
	size_t count;
};

struct page_list list_begin(struct emitter *out, const char *key);

/* Opens the array of a row, which the caller fills and ends. False if the list is full. */
bool list_row(struct page_list *list);

/* Ends the list, and adds the member KEY_total: the number of rows before the list was cut. */
void list_end(struct page_list *list, uint64_t total);

/*
 * Adds a string of the target, or "" for NULL. It is escaped as for a terminal, so that marks which
 * reorder text do nothing in the page either.
 */
void page_string(struct emitter *out, const char *key, const char *raw);

/* The same for text that is safe for a terminal already, and may have several lines. */
void page_lines(struct emitter *out, const char *key, struct text *lines);
