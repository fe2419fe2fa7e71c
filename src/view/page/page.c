#include "view/page/page.h"

#include "view/crash/screen.h"
#include "view/heap/leaks.h"
#include "view/info.h"
#include "view/page/lists.h"
#include "view/page/tables.h"
#include "view/page/trace.h"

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

static void add_crash(struct emitter *out, const struct crash *crash)
{
	AUTO_TEXT lines = { 0 };
	crash_text(&lines, crash, NULL);
	page_lines(out, "crash", &lines);
	page_string(out, "signature", crash->signature);
	if (crash->cause_count)
		page_string(out, "cause", crash->causes->title);
}

static void add_leaks(struct emitter *out, const struct index *index, const struct leaks *leaks)
{
	AUTO_TEXT lines = { 0 };
	leaks_text(&lines, index, leaks);
	page_lines(out, "leaks", &lines);
}

static void add_summary(struct emitter *out, const struct output *output,
			const struct histogram *histogram)
{
	const struct index *index = output->index;
	AUTO_TEXT lines = { 0 };
	page_string(out, "program", index_string(index, index_vm(index)->main_class));
	emit_number(out, "pid", index_vm(index)->pid);
	emit_bool(out, "from_log", index_vm(index)->traits & VM_FROM_LOG);
	info_text(&lines, index, histogram);
	page_lines(out, "summary", &lines);
	lines.count = 0;
	shown_epoch_text(&lines, index, output->epoch);
	page_lines(out, "epoch", &lines);
	page_string(out, "no_objects", histogram->unknown_reason);
	emit_array(out, "notes");
	for (size_t id = 0; id < MIN(index_count(index, SECTION_NOTES), MAX_NOTES); id++)
		page_string(out, NULL, index_string(index, index_note(index, id)->text));
	emit_array_end(out);
}

/* Adds the reasons why the report is partial, for which the command exits with status 3. */
static void add_partial(struct emitter *out, const struct index *index,
			const struct histogram *histogram, const struct remarks *trace_remarks)
{
	size_t count = 0;
	emit_array(out, "partial");
	for (size_t id = 0; id < index_count(index, SECTION_NOTES) && count < MAX_NOTES; id++) {
		if (index_note(index, id)->severity == NOTE_PARTIAL) {
			page_string(out, NULL, index_string(index, index_note(index, id)->text));
			count++;
		}
	}
	/* A crash log never has objects, so their lack does not make its report partial. */
	if (!count && histogram->unknown_reason && !(index_vm(index)->traits & VM_FROM_LOG))
		page_string(out, NULL, histogram->unknown_reason);
	VECTOR_FOR_EACH(item, trace_remarks)
		if (item->severity == NOTE_PARTIAL)
			page_string(out, NULL, item->text);
	emit_array_end(out);
}

/* Copies the template up to a mark, and gives what follows that. */
static const char *copy_until(struct text *text, const char *template, const char *mark)
{
	const char *found = strstr(template, mark);
	text_bytes(text, template, found - template);
	return found + strlen(mark);
}

void page_write(struct output *output, const struct report *report)
{
	const struct index *index = output->index;
	struct text *text = &output->text;
	AUTO_TEXT data = { 0 };
	struct emitter out = emit_document(&data, FORMAT_JSON);
	add_summary(&out, output, report->histogram);
	add_partial(&out, index, report->histogram, &report->trace->remarks);
	if (report->crash)
		add_crash(&out, report->crash);
	if (report->leaks->were_sought)
		add_leaks(&out, index, report->leaks);
	page_tables(&out, index, output->epoch, report->histogram);
	page_trace(&out, report->trace);
	emit_end(&out);

	const char *rest = copy_until(text, page_html, "/* page.css */");
	text_add(text, page_css);
	rest = copy_until(text, rest, "null"); /* the value of the template's `data` */
	text_json_in_html(text, &data);
	rest = copy_until(text, rest, "/* widgets.js, page.js */");
	text_add(text, page_widgets_js);
	text_add(text, page_js);
	text_add(text, rest);
}
