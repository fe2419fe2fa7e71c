#include "view/page/lists.h"

#define MAX_STRING_SIZE (64 * KIB)

struct page_list list_begin(struct emitter *out, const char *key)
{
	emit_array(out, key);
	return (struct page_list){ out, key, out->text->count, 0 };
}

bool list_row(struct page_list *list)
{
	if (list->out->text->count - list->start > LIST_BUDGET)
		return false;
	emit_array(list->out, NULL);
	list->count++;
	return true;
}

void list_end(struct page_list *list, uint64_t total)
{
	AUTO_TEXT key = { 0 };
	text_format(&key, "%s_total", list->key);
	emit_array_end(list->out);
	emit_number(list->out, text_string(&key), total);
	list->out->text->failed |= key.failed;
}

void page_string(struct emitter *out, const char *key, const char *raw)
{
	AUTO_TEXT shown = { 0 };
	text_name(&shown, "", raw ?: "");
	page_lines(out, key, &shown);
}

void page_lines(struct emitter *out, const char *key, struct text *lines)
{
	if (lines->count > MAX_STRING_SIZE) {
		lines->count = MAX_STRING_SIZE;
		text_add(lines, "...");
	}
	emit_string(out, key, text_string(lines));
	out->text->failed |= lines->failed;
}
