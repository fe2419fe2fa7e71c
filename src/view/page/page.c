#include "view/page/data.h"

#include "query/crash/crash.h"
#include "view/info.h"
#include "view/run.h"

#define MAX_NOTES 50

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator */
#define EMBED(name, file)                                                                          \
	extern const char name[];                                                                  \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"" PAGE_FOLDER "/" file                 \
		"\"\n.byte 0\n.popsection")
/* NOLINTEND(bugprone-macro-parentheses) */

EMBED(page_html, "page.html");
EMBED(page_css, "page.css");
EMBED(page_widgets_js, "widgets.js");
EMBED(page_js, "page.js");

static void add_member(struct text *data, const char *key, struct text *lines)
{
	text_format(data, ",\"%s\":", key);
	cell_lines(data, lines);
}

static void add_crash(struct output *output, struct text *data)
{
	AUTO_CRASH crash = { 0 };
	AUTO_TEXT lines = { 0 };
	if (!has_crash(output->index) || output->err ||
	    (output->err = crash_open(&crash, output->index)))
		return;
	crash_text(&lines, &crash);
	add_member(data, "crash", &lines);
	text_add(data, ",\"signature\":");
	cell_text(data, crash.signature);
	if (crash.cause_count) {
		text_add(data, ",\"cause\":");
		cell_text(data, crash.causes->title);
	}
}

static void add_summary(struct text *data, const struct output *output,
			const struct histogram *histogram)
{
	const struct index *index = output->index;
	AUTO_TEXT lines = { 0 };
	text_add(data, "{\"program\":");
	cell_text(data, index_string(index, index_vm(index)->main_class));
	text_number(data, ",\"pid\":", index_vm(index)->pid);
	text_format(data, ",\"from_log\":%s",
		    index_vm(index)->traits & VM_FROM_LOG ? "true" : "false");
	info_text(&lines, index, histogram);
	add_member(data, "summary", &lines);
	lines.count = 0;
	shown_epoch_text(&lines, index, output->epoch);
	add_member(data, "epoch", &lines);
	text_add(data, ",\"no_objects\":");
	cell_text(data, histogram->unknown_reason);
	text_add(data, ",\"notes\":[");
	for (size_t id = 0; id < MIN(index_count(index, SECTION_NOTES), MAX_NOTES); id++)
		cell_text(data, index_string(index, index_note(index, id)->text));
	text_char(data, ']');
}

/* The reasons for exit status 3. */
static void add_partial(struct text *data, const struct index *index,
			const struct histogram *histogram, const struct remarks *trace_remarks)
{
	size_t count = 0;
	text_add(data, ",\"partial\":[");
	for (size_t id = 0; id < index_count(index, SECTION_NOTES) && count < MAX_NOTES; id++) {
		if (index_note(index, id)->severity == NOTE_PARTIAL) {
			cell_text(data, index_string(index, index_note(index, id)->text));
			count++;
		}
	}
	/* A log is whole without objects. */
	if (!count && histogram->unknown_reason && !(index_vm(index)->traits & VM_FROM_LOG))
		cell_text(data, histogram->unknown_reason);
	VECTOR_FOR_EACH(item, trace_remarks)
		if (item->severity == NOTE_PARTIAL)
			cell_text(data, item->text);
	text_char(data, ']');
}

/* With no < in it, nothing in the data can end its script element or open a comment. */
static void add_inert(struct text *text, const struct text *data)
{
	for (size_t i = 0; i < data->count; i++) {
		if (data->items[i] == '<')
			text_add(text, "\\u003c");
		else
			text_char(text, data->items[i]);
	}
	text->failed |= data->failed;
}

/* Copies the template up to a mark, and gives what follows that. */
static const char *copy_until(struct text *text, const char *template, const char *mark)
{
	const char *found = strstr(template, mark);
	text_bytes(text, template, found - template);
	return found + strlen(mark);
}

void page_write(struct output *output, const struct histogram *histogram,
		const struct overview *trace)
{
	const struct index *index = output->index;
	struct text *text = &output->text;
	AUTO_TEXT data = { 0 };
	add_summary(&data, output, histogram);
	add_partial(&data, index, histogram, &trace->remarks);
	add_crash(output, &data);
	add_address_space(&data, index, output->epoch);
	add_heap_cells(&data, index, output->epoch);
	add_classes(&data, index, histogram);
	add_compiled(&data, index);
	add_threads(&data, index);
	add_trace(&data, trace);
	text_char(&data, '}');

	const char *rest = copy_until(text, page_html, "/* page.css */");
	text_add(text, page_css);
	rest = copy_until(text, rest, "\"data\": null");
	text_add(text, "\"data\": ");
	add_inert(text, &data);
	rest = copy_until(text, rest, "/* widgets.js, page.js */");
	text_add(text, page_widgets_js);
	text_add(text, page_js);
	text_add(text, rest);
}
