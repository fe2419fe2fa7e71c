#include "view/heap/refs.h"

#include "heap/roots.h"
#include "query/names.h"
#include "view/frames.h"
#include "view/heap/values.h"

#define SHOWN_CHARACTERS 60
#define SHOWN_REPEATS 3

static const char *const link_columns[] = {
	"root",     "thread",    "tid",          "method_class", "method",      "object",
	"class",    "mirror_of", "part",         "field",        "declared_in", "index",
	"strength", "target",    "target_class", "approximate",
};

struct link_writer {
	struct output *output;
	struct graph_reader reader;
};

static const char *const strength_names[] = { [SOFT] = "soft", [FINAL] = "final", [WEAK] = "weak" };

static const struct {
	const char *name;
	const char *phrase;
} root_kinds[] = {
	[ROOT_CLASS] = { "class", "a class that is in use" },
	[ROOT_FRAME] = { "frame", "a frame" },
	[ROOT_JNI_GLOBAL] = { "jni_global", "a global JNI handle" },
	[ROOT_JNI_LOCAL] = { "jni_local", "a local JNI handle" },
	[ROOT_MONITOR] = { "monitor", "a monitor" },
	[ROOT_THREAD] = { "thread", "the Thread" },
	[ROOT_VM] = { "vm", "the VM itself" },
};

static const char *part_name(enum reference_kind kind)
{
	/* In the order of the kinds' bits. A step whose reference was not found has no kind. */
	static const char *const names[] = { "field",      "static",    "element",     "class",
					     "superclass", "constants", "hidden_class" };
	return names[__builtin_ctz(kind ?: REFERENCE_DEFINED_CLASS)];
}

static bool is_field(const struct reference *reference)
{
	return reference->kind & (REFERENCE_FIELD | REFERENCE_STATIC);
}

static const char *field_name(const struct index *index, const struct reference *reference)
{
	return index_string(index, index_field(index, reference->field)->name);
}

static void add_root_text(struct text *text, const struct index *index, const struct root *root)
{
	text_name(text, root->approximate ? "~" : "", root_kinds[root->kind].phrase);
	if (root->stack == NO_ID)
		return;
	if (method_of_root(index, root) != NO_ID) {
		text_add(text, " of ");
		method_text(text, index, method_of_root(index, root));
	}
	text_name(text, root->kind == ROOT_THREAD ? " \"" : " in thread \"",
		  index_string(index, index_stack(index, root->stack)->name));
	text_char(text, '"');
}

static void add_reference_text(struct text *text, const struct index *index,
			       const struct reference *reference)
{
	text_add(text, "  ");
	if (is_field(reference))
		text_name(text, reference->kind == REFERENCE_STATIC ? "static ." : ".",
			  field_name(index, reference));
	else if (reference->kind == REFERENCE_ELEMENT)
		text_format(text, "[%llu]", (unsigned long long)reference->element);
	else
		text_format(text, "(its %s)", part_name(reference->kind));
	if (reference->strength)
		text_format(text, " (%s)", strength_names[reference->strength]);
}

static void add_object_text(struct link_writer *writer, const struct heap_item *object)
{
	AUTO_MEANING meaning = read_meaning(&writer->reader, object, SHOWN_CHARACTERS);
	object_text(&writer->output->text, writer->output->index, object, &meaning);
}

static void emit_root(struct emitter *out, const struct index *index, const struct root *root)
{
	emit_string(out, "root", root_kinds[root->kind].name);
	if (root->stack == NO_ID)
		return;
	const struct stack_record *stack = index_stack(index, root->stack);
	struct method_names names = method_names(index, method_of_root(index, root));
	emit_string_if_set(out, "thread", index_string(index, stack->name));
	emit_number_if_set(out, "tid", stack->tid);
	emit_string_if_set(out, "method_class", names.class_name);
	emit_string_if_set(out, "method", names.name);
}

static void emit_referrer(struct emitter *out, const struct graph *graph, const struct link *link)
{
	const struct index *index = graph->index;
	const struct reference *reference = &link->reference;
	emit_address(out, "object", link->from.range.start);
	emit_string_if_set(out, "class", class_name(index, shape_class(link->from.shape)));
	emit_string_if_set(out, "mirror_of", class_name(index, mirrored_class(graph, &link->from)));
	emit_string(out, "part", part_name(reference->kind));
	if (is_field(reference)) {
		emit_string_if_set(out, "field", field_name(index, reference));
		emit_string_if_set(out, "declared_in", class_name(index, reference->class_id));
	}
	if (reference->kind == REFERENCE_ELEMENT)
		emit_number(out, "index", reference->element);
	emit_string_if_set(out, "strength", strength_names[reference->strength]);
}

static void add_row(struct link_writer *writer, const struct link *link)
{
	const struct graph *graph = writer->reader.graph;
	struct emitter out =
		emit_row(&writer->output->text, writer->output->format, COLUMNS(link_columns));
	if (link->root)
		emit_root(&out, graph->index, link->root);
	else
		emit_referrer(&out, graph, link);
	emit_address(&out, "target", link->to.range.start);
	emit_string_if_set(&out, "target_class",
			   class_name(graph->index, shape_class(link->to.shape)));
	emit_true_if_set(&out, "approximate", link->root && link->root->approximate);
	emit_end(&out);
}

static bool write_referrer(void *context, const struct link *link)
{
	struct link_writer *writer = context;
	struct output *output = writer->output;
	if (output->format != FORMAT_TEXT) {
		add_row(writer, link);
	} else if (link->root) {
		text_add(&output->text, "root: ");
		add_root_text(&output->text, output->index, link->root);
	} else {
		add_object_text(writer, &link->from);
		add_reference_text(&output->text, output->index, &link->reference);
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
		if (link->root)
			add_root_text(&output->text, output->index, link->root);
		else
			add_reference_text(&output->text, output->index, &link->reference);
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
