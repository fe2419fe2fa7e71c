/* Each adds members to the JSON object that page.js draws. Rows are arrays, to keep it small. */
#ifndef JCOREADDR_VIEW_PAGE_DATA_H
#define JCOREADDR_VIEW_PAGE_DATA_H

#include "view/page/page.h"

/* A list takes no more rows once it has this size, which keeps the page small and quick. */
#define LIST_BUDGET (1536 * KIB)

struct page_list {
	struct text *text;
	size_t start;
	size_t count;
};

/* Adds ,"KEY":[ */
struct page_list list_begin(struct text *text, const char *key);

/* Starts a row, unless the list is full. */
bool list_row(struct page_list *list);

/* After its rows, adds ],"KEY_total":TOTAL */
void list_end(struct page_list *list, const char *key, uint64_t total);

/* A cell after a row's first. */
void cell_text(struct text *text, const char *raw);

/* The same for what is safe for a terminal already, and may have several lines. */
void cell_lines(struct text *text, struct text *lines);

/* maps.c */
void add_address_space(struct text *text, const struct index *index, uint32_t epoch);
void add_heap_cells(struct text *text, const struct index *index, uint32_t epoch);

/* tables.c */
void add_classes(struct text *text, const struct index *index, const struct histogram *histogram);
void add_compiled(struct text *text, const struct index *index);
void add_threads(struct text *text, const struct index *index);
void add_trace(struct text *text, const struct overview *trace);

#endif
