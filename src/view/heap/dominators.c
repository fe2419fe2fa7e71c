#include "view/heap/dominators.h"

#include <inttypes.h>

#include "query/names.h"
#include "view/heap/values.h"

#define SHOWN_CHARACTERS 60

static const char *const columns[] = {
	"object",    "class",  "size",      "retained", "share",  "dominator",
	"dominated", "length", "mirror_of", "thread",   "status", "reason",
};

struct node_writer {
	struct output *output;
	const struct dominators *tree;
	struct graph_reader reader;
	struct id_map stacks; /* by the address of their Thread */
	const char *doubt;
};

static double share_of(const struct dominators *tree, uint64_t bytes)
{
	return bytes ? (double)bytes / (double)tree->retained[ROOT_NODE] : 0;
}

static const char *doubt_of(const struct node_writer *writer, uint32_t node)
{
	return bits_has(writer->tree->doubtful, node)
		       ? "it depends on roots that were found word by word"
		       : writer->doubt;
}

static const char *thread_name(const struct node_writer *writer, const struct heap_item *object)
{
	const struct index *index = writer->output->index;
	uint32_t id = id_map_get(&writer->stacks, object->range.start);
	return id == NO_ID ? NULL : index_string(index, index_stack(index, id)->name);
}

static void add_retained_text(struct node_writer *writer, uint64_t bytes)
{
	text_format(&writer->output->text, "%14" PRIu64 " %5.1f%%", bytes,
		    100 * share_of(writer->tree, bytes));
}

static void add_node_text(struct node_writer *writer, uint32_t node, const char *indent)
{
	struct text *text = &writer->output->text;
	struct heap_item object = dominators_object(writer->tree, node);
	add_retained_text(writer, writer->tree->retained[node]);
	text_format(text, " %11" PRIu64 "  %s%s", object.range.end - object.range.start, indent,
		    doubt_of(writer, node) ? "~" : "");
	AUTO_MEANING meaning = read_meaning(&writer->reader, &object, SHOWN_CHARACTERS);
	object_text(text, writer->output->index, &object, &meaning);
	if (thread_name(writer, &object))
		text_enclosed(text, " \"", thread_name(writer, &object), '"');
}

static void add_row(struct node_writer *writer, uint32_t node)
{
	const struct dominators *tree = writer->tree;
	const struct index *index = writer->output->index;
	struct heap_item object = dominators_object(tree, node);
	const struct class_record *class = index_class(index, tree->class_id[node]);
	struct emitter out =
		emit_row(&writer->output->text, writer->output->format, COLUMNS(columns));
	emit_address(&out, "object", object.range.start);
	emit_string(&out, "class", index_string(index, class->name));
	emit_number(&out, "size", object.range.end - object.range.start);
	emit_number(&out, "retained", tree->retained[node]);
	emit_key(&out, "share");
	text_format(out.text, "%.9f", share_of(tree, tree->retained[node]));
	if (tree->dominator[node] != ROOT_NODE)
		emit_address(&out, "dominator",
			     dominators_object(tree, tree->dominator[node]).range.start);
	emit_number(&out, "dominated", tree->end[node] - node - 1);
	if (class->element_size)
		emit_number(&out, "length", array_length(class, &object));
	emit_string_if_set(&out, "mirror_of",
			   class_name(index, mirrored_class(tree->graph, &object)));
	emit_string_if_set(&out, "thread", thread_name(writer, &object));
	emit_word(&out, "status", doubt_of(writer, node) ? "approximate" : "exact");
	emit_string_if_set(&out, "reason", doubt_of(writer, node));
	emit_end(&out);
}

static void write_node(struct node_writer *writer, uint32_t node, const char *indent)
{
	if (writer->output->format == FORMAT_TEXT)
		add_node_text(writer, node, indent);
	else
		add_row(writer, node);
	output_end_line(writer->output);
}

static void add_closing_text(struct node_writer *writer, uint32_t node,
			     const struct node_list *list, const char *indent)
{
	const struct dominators *tree = writer->tree;
	struct text *text = &writer->output->text;
	if (list->omitted) {
		add_retained_text(writer, list->omitted_bytes);
		text_format(text, " %11s  %s... and %" PRIu64 " more; see --limit\n", "", indent,
			    list->omitted);
	}
	if (node == ROOT_NODE) {
		add_retained_text(writer, tree->retained[ROOT_NODE]);
		text_format(text, " %11s  (total)\n", "");
	} else if (tree->dominator[node] != ROOT_NODE) {
		struct heap_item holder = dominators_object(tree, tree->dominator[node]);
		AUTO_MEANING meaning = read_meaning(&writer->reader, &holder, SHOWN_CHARACTERS);
		text_add(text, "Its dominator is ");
		object_text(text, writer->output->index, &holder, &meaning);
		text_char(text, '\n');
	}
}

void dominators_write_heading(struct output *output)
{
	output_heading(output, COLUMNS(columns), "      retained  share        size  object");
}

void dominators_write(struct output *output, const struct dominators *tree, uint32_t node,
		      const struct node_list *list, const char *doubt)
{
	struct node_writer writer = { output, tree, { .graph = tree->graph }, .doubt = doubt };
	const char *indent = node == ROOT_NODE ? "" : "  ";
	VECTOR_FOR_EACH(root, &tree->graph->roots)
		if (root->kind == ROOT_THREAD)
			id_map_put(&writer.stacks, root->object, root->stack);
	if (node != ROOT_NODE)
		write_node(&writer, node, "");
	for (size_t i = 0; i < list->nodes.count && !output->err; i++)
		write_node(&writer, list->nodes.items[i], indent);
	if (output->format == FORMAT_TEXT)
		add_closing_text(&writer, node, list, indent);
	output->text.failed |= writer.stacks.failed;
	id_map_free(&writer.stacks);
}
