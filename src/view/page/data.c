#include "view/page/data.h"

#define MAX_CELL_SIZE (64 * KIB)

struct page_list list_begin(struct text *text, const char *key)
{
	text_format(text, ",\"%s\":[", key);
	return (struct page_list){ text, text->count, 0 };
}

bool list_row(struct page_list *list)
{
	if (list->text->count - list->start > LIST_BUDGET)
		return false;
	text_add(list->text, list->count++ ? ",[" : "[");
	return true;
}

void list_end(struct page_list *list, const char *key, uint64_t total)
{
	text_format(list->text, "],\"%s_total\":", key);
	text_number(list->text, "", total);
}

/* As the terminal shows it, so that marks which reorder text do nothing in the page either. */
void cell_text(struct text *text, const char *raw)
{
	AUTO_TEXT shown = { 0 };
	text_name(&shown, "", raw ?: "");
	cell_lines(text, &shown);
}

void cell_lines(struct text *text, struct text *lines)
{
	if (lines->count > MAX_CELL_SIZE) {
		lines->count = MAX_CELL_SIZE;
		text_add(lines, "...");
	}
	if (text->count && text->items[text->count - 1] != '[' &&
	    text->items[text->count - 1] != ':')
		text_char(text, ',');
	text_json(text, text_string(lines));
	text->failed |= lines->failed;
}
