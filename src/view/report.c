#include "query/crash/crash.h"
#include "view/histo.h"
#include "view/info.h"
#include "view/run.h"
#include "view/threads.h"

static const struct {
	const char *key;
	const char *title;
	enum section section;
} counts[] = {
	{ "classes", "classes", SECTION_CLASSES },
	{ "methods", "methods", SECTION_METHODS },
	{ "compiled", "compiled methods", SECTION_CODES },
	{ "threads", "threads", SECTION_THREADS },
	{ "modules", "native modules", SECTION_MODULES },
};

static void write_text(struct output *output, const struct histogram *histogram,
		       const struct stack_list *stacks, const struct crash *crash,
		       const struct remarks *trace_remarks)
{
	struct text *text = &output->text;
	const struct index *index = output->index;
	if (crash->signature) {
		crash_text(text, crash);
		text_char(text, '\n');
	}
	info_text(text, index, histogram);
	shown_epoch_text(text, index, output->epoch);
	text_add(text, index_run(index) ? "\n" : "");
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		text_format(text, "%s%zu %s",
			    i ? ", " : "\nIndexed: ", index_count(index, counts[i].section),
			    counts[i].title);
	for (size_t i = 0; i < index_count(index, SECTION_NOTES); i++)
		text_name(text, "\nNote: ", index_string(index, index_note(index, i)->text));
	VECTOR_FOR_EACH(item, trace_remarks)
		text_name(text, "\nNote on the trace: ", item->text);
	text_add(text, "\n\n");
	histo_write(output, histogram);
	if (stacks->count) {
		text_char(text, '\n');
		threads_write_text(output, stacks);
	}
}

static void write_json(struct output *output, const struct histogram *histogram,
		       const struct stack_list *stacks, const struct crash *crash,
		       const struct remarks *trace_remarks)
{
	AUTO_DOCUMENT document = { 0 };
	struct node root = document_begin(&document);
	info_document(root, output->index, histogram, PART_ALL);
	if (index_run(output->index))
		node_number(root, "epoch", epoch_number(output->index, output->epoch));
	if (trace_remarks->count) {
		struct node notes = node_array(root, "trace_notes");
		VECTOR_FOR_EACH(item, trace_remarks)
			node_string(notes, NULL, item->text);
	}
	if (crash->signature)
		crash_document(node_object(root, "crash"), crash);
	struct node indexed = node_object(root, "indexed");
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		node_number(indexed, counts[i].key, index_count(output->index, counts[i].section));
	struct node histo = node_array(root, "histo");
	for (size_t i = 0; i < histogram->classes.count; i++) {
		const struct class_total *total = &histogram->classes.items[i];
		struct node entry = node_object(histo, NULL);
		node_string(entry, "class", total->name);
		node_number(entry, "instances", total->instances);
		node_number(entry, "bytes", total->bytes);
	}
	if (stacks->left_out)
		node_number(root, "threads_left_out", stacks->left_out);
	struct node threads = node_array(root, "threads");
	VECTOR_FOR_EACH(listed, stacks) {
		AUTO_TEXT thread = { 0 };
		thread_json(&thread, output->index, listed);
		node_json(threads, NULL, &thread);
	}
	document_write(&document, FORMAT_JSON, &output->text);
}

void report_write(struct output *output, const struct histogram *histogram,
		  const struct remarks *trace_remarks)
{
	AUTO(vector_free) struct stack_list stacks = { 0 };
	list_stacks(output->index, (struct stack_choice){ 0 }, &stacks);
	output->text.failed |= stacks.failed;
	AUTO_CRASH crash = { 0 };
	if (has_crash(output->index) && !output->err)
		output->err = crash_open(&crash, output->index);
	if (output->format == FORMAT_TEXT)
		write_text(output, histogram, &stacks, &crash, trace_remarks);
	else
		write_json(output, histogram, &stacks, &crash, trace_remarks);
}
