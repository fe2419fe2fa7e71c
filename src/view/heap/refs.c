#include "view/heap/refs.h"

#include "view/heap/steps.h"
#include "view/heap/values.h"

#define SHOWN_CHARACTERS 60
#define SHOWN_REPEATS 3

static const char *const link_columns[] = { STEP_COLUMNS };

struct link_writer {
	struct output *output;
	struct graph_reader reader;
};

static void add_link_text(struct link_writer *writer, const char *before, const struct link *link)
{
	struct step_record step = step_of_link(writer->reader.graph, link);
	text_add(&writer->output->text, before);
	step_text(&writer->output->text, writer->output->index, &step);
}

static void add_object_text(struct link_writer *writer, const struct heap_item *object)
{
	AUTO_MEANING meaning = read_meaning(&writer->reader, object, SHOWN_CHARACTERS);
	object_text(&writer->output->text, writer->output->index, object, &meaning);
}

static void add_row(struct link_writer *writer, const struct link *link)
{
	const struct graph *graph = writer->reader.graph;
	struct emitter out =
		emit_row(&writer->output->text, writer->output->format, COLUMNS(link_columns));
	struct step_record step = step_of_link(graph, link);
	emit_step(&out, graph->index, &step);
	emit_end(&out);
}

static bool write_referrer(void *context, const struct link *link)
{
	struct link_writer *writer = context;
	struct output *output = writer->output;
	if (output->format != FORMAT_TEXT) {
		add_row(writer, link);
	} else if (link->root) {
		add_link_text(writer, "root: ", link);
	} else {
		add_object_text(writer, &link->from);
		add_link_text(writer, "  ", link);
	}
	return output_end_line(output);
}

uint64_t write_referrers(struct output *output, const struct graph *graph,
			 const struct heap_item *object)
{
	struct link_writer writer = { output, { .graph = graph } };
	output_heading(output, COLUMNS(link_columns), NULL);
	return visit_referrers(graph, object, write_referrer, &writer);
}

static void write_step(struct link_writer *writer, const struct link *link)
{
	struct output *output = writer->output;
	if (output->format != FORMAT_TEXT) {
		add_row(writer, link);
	} else {
		add_link_text(writer, link->root ? "" : "  ", link);
		text_add(&output->text, " -> ");
		add_object_text(writer, &link->to);
	}
	output_end_line(output);
}

static bool is_same_step(const struct link *a, const struct link *b)
{
	return a->from.shape == b->from.shape && a->to.shape == b->to.shape &&
	       a->reference.slot - a->from.range.start == b->reference.slot - b->from.range.start;
}

/* Text shows a run of like steps, as in a linked list, by its first few and its last. */
void write_root_path(struct output *output, const struct graph *graph, const struct root_path *path)
{
	struct link_writer writer = { output, { .graph = graph } };
	struct link previous = { 0 };
	size_t steps = path->root ? path->count : 0, repeats = 0;
	output_heading(output, COLUMNS(link_columns), NULL);
	for (size_t step = 0; step < steps && !output->err; step++) {
		struct link link = root_path_link(&writer.reader, path, step);
		bool is_repeat = step && step + 1 < steps && output->format == FORMAT_TEXT &&
				 is_same_step(&previous, &link);
		if (!is_repeat && repeats >= SHOWN_REPEATS)
			text_format(&output->text, "  ... %zu more such steps\n",
				    repeats - SHOWN_REPEATS + 1);
		repeats = is_repeat ? repeats + 1 : 0;
		if (repeats < SHOWN_REPEATS)
			write_step(&writer, &link);
		previous = link;
	}
}
