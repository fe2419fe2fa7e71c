#include "heap/refs.h"

#include "heap/reach.h"
#include "query/names.h"
#include "view/frames.h"
#include "view/heap/readable.h"
#include "view/label.h"
#include "view/row.h"

#define SHOWN_CHARACTERS 60
#define SHOWN_REPEATS 3

/* clang-format off */
#define LINK_COLUMNS(X) \
	X(root) X(thread) X(tid) X(method_class) X(method) X(object) X(class) X(mirror_of) X(part) \
	X(field) X(declared_in) X(index) X(strength) X(target) X(target_class) X(approximate)
/* clang-format on */
enum {
	LINK_COLUMNS(COLUMN_NUMBER)
};
static const char *const link_columns[] = { LINK_COLUMNS(COLUMN_NAME) };

/* One reference: from a root, from a slot of an object, or one that the VM implies. */
struct link {
	const struct root *root;
	struct heap_item from;
	struct reference reference; /* its slot is 0 if it is implied */
	struct heap_item to;
};

struct link_writer {
	struct output *output;
	struct graph_reader reader;
	struct link link;
	uint64_t count;
};

static const char *strength_name(enum strength strength)
{
	static const char *const names[] = { [SOFT] = "soft", [FINAL] = "final", [WEAK] = "weak" };
	return names[strength];
}

/* The frame of a root may be a stub's, which belongs to the Java method below it. */
static uint32_t method_of_root(const struct index *index, const struct root *root)
{
	const struct stack_record *stack = index_stack(index, root->stack);
	for (uint32_t depth = root->frame; depth < stack->frame_count; depth++)
		if (index_frame(index, stack->first_frame + depth)->method != NO_ID)
			return index_frame(index, stack->first_frame + depth)->method;
	return NO_ID;
}

static const char *implied_part(const struct graph *graph, const struct link *link)
{
	if (mirrored_class(graph, &link->to) == shape_class(link->from.shape))
		return "class";
	if (mirrored_class(graph, &link->from) == NO_ID)
		return "hidden_class";
	return shape_kind(link->to.shape) == ITEM_MIRROR ? "superclass" : "constants";
}

static void add_root_text(struct text *text, const struct index *index, const struct root *root)
{
	static const char *const phrases[] = {
		"a class that is in use", "a frame",   "a global JNI handle",
		"a local JNI handle",     "a monitor", "the Thread",
		"the VM itself"
	};
	text_name(text, root->approximate ? "~" : "", phrases[root->kind]);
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

static void add_slot_text(struct text *text, const struct graph *graph, const struct link *link)
{
	struct answer slot;
	resolve(graph->index, link->reference.slot, LAST_EPOCH, &slot);
	if (!link->reference.slot)
		text_format(text, "(its %s)", implied_part(graph, link));
	else if (answer_is_field(&slot))
		text_name(text, slot.part == AT_STATIC ? "static ." : ".",
			  index_string(graph->index, index_field(graph->index, slot.field)->name));
	else
		text_format(text, "[%llu]", (unsigned long long)slot.element);
	if (link->reference.strength)
		text_format(text, " (%s)", strength_name(link->reference.strength));
}

static void write_row(struct link_writer *writer)
{
	const struct graph *graph = writer->reader.graph;
	const struct index *index = graph->index;
	const struct link *link = &writer->link;
	struct row row =
		row_begin(&writer->output->text, writer->output->format, COLUMNS(link_columns));
	if (link->root) {
		row_string(&row, COLUMN_root, root_kind_name(link->root->kind));
	} else {
		struct answer slot;
		resolve(index, link->reference.slot, LAST_EPOCH, &slot);
		row_address(&row, COLUMN_object, link->from.range.start);
		row_string(&row, COLUMN_class, class_name(index, shape_class(link->from.shape)));
		row_string(&row, COLUMN_mirror_of,
			   class_name(index, mirrored_class(graph, &link->from)));
		row_string(&row, COLUMN_part,
			   link->reference.slot ? answer_part_name(slot.part)
						: implied_part(graph, link));
		if (answer_is_field(&slot))
			row_string(&row, COLUMN_field,
				   index_string(index, index_field(index, slot.field)->name));
		row_string(&row, COLUMN_declared_in, class_name(index, slot.declared_in));
		if (slot.part == AT_ELEMENT)
			row_number(&row, COLUMN_index, (int64_t)slot.element);
		row_string(&row, COLUMN_strength, strength_name(link->reference.strength));
	}
	if (link->root && link->root->stack != NO_ID) {
		const struct stack_record *stack = index_stack(index, link->root->stack);
		struct method_names names = method_names(index, method_of_root(index, link->root));
		row_string(&row, COLUMN_thread, index_string(index, stack->name));
		if (stack->tid)
			row_number(&row, COLUMN_tid, stack->tid);
		row_string(&row, COLUMN_method_class, names.class_name);
		row_string(&row, COLUMN_method, names.name);
	}
	row_address(&row, COLUMN_target, link->to.range.start);
	row_string(&row, COLUMN_target_class, class_name(index, shape_class(link->to.shape)));
	if (link->root && link->root->approximate)
		row_bool(&row, COLUMN_approximate, true);
	row_end(&row);
}

static void write_referrer(struct link_writer *writer)
{
	struct text *text = &writer->output->text;
	const struct link *link = &writer->link;
	writer->count++;
	if (writer->output->format != FORMAT_TEXT) {
		write_row(writer);
	} else if (link->root) {
		text_add(text, "root: ");
		add_root_text(text, writer->output->index, link->root);
	} else {
		add_object_name(text, &writer->reader, &link->from, SHOWN_CHARACTERS);
		text_add(text, "  ");
		add_slot_text(text, writer->reader.graph, link);
	}
	output_end_line(writer->output);
}

static bool leads_to_goal(struct link_writer *writer, const struct reference *reference)
{
	struct heap_item target;
	uint64_t goal = writer->link.to.range.start;
	/* Only in a pause can a reference name an old copy. */
	return (reference->target == goal || vm_has(writer->reader.graph->vm, VM_IN_COLLECTION)) &&
	       graph_object(&writer->reader, reference->target, &target) &&
	       target.range.start == goal;
}

static void write_if_referrer(void *context, const struct reference *reference)
{
	struct link_writer *writer = context;
	if (!leads_to_goal(writer, reference))
		return;
	writer->link.reference = *reference;
	write_referrer(writer);
}

uint64_t write_referrers(struct output *output, const struct graph *graph,
			 const struct roots *roots, const struct heap_item *object)
{
	struct link_writer writer = { output, { .graph = graph }, .link.to = *object };
	output_heading(output, COLUMNS(link_columns), NULL);
	VECTOR_FOR_EACH(root, roots) {
		writer.link.root = root;
		if (root->object == object->range.start)
			write_referrer(&writer);
	}
	writer.link.root = NULL;
	VECTOR_FOR_EACH(chunk, &graph->chunks) {
		for (struct heap_item item = { 0 }; chunk_next(chunk, &item) && !output->err;) {
			uint32_t mirrored = mirrored_class(graph, &item);
			writer.link.from = item;
			if (shape_is_object(item.shape))
				graph_references(&writer.reader, &item, write_if_referrer, &writer);
			if (mirrored != NO_ID)
				write_if_referrer(
					&writer,
					&(struct reference){
						.target =
							graph->classes.items[mirrored].constants });
		}
	}
	return writer.count;
}

static void keep_strongest(void *context, const struct reference *reference)
{
	struct link_writer *writer = context;
	struct reference *best = &writer->link.reference;
	if ((!best->slot || reference->strength < best->strength) &&
	    leads_to_goal(writer, reference))
		*best = *reference;
}

/* Steps on to the next object of a chain. */
static void find_link(struct link_writer *writer, uint64_t object)
{
	struct link *link = &writer->link;
	*link = (struct link){ .from = link->to };
	graph_object(&writer->reader, object, &link->to);
	graph_references(&writer->reader, &link->from, keep_strongest, writer);
}

static void write_step(struct link_writer *writer)
{
	struct text *text = &writer->output->text;
	const struct link *link = &writer->link;
	if (writer->output->format != FORMAT_TEXT) {
		write_row(writer);
	} else {
		if (link->root) {
			add_root_text(text, writer->output->index, link->root);
		} else {
			text_add(text, "  ");
			add_slot_text(text, writer->reader.graph, link);
		}
		text_add(text, " -> ");
		add_object_name(text, &writer->reader, &link->to, SHOWN_CHARACTERS);
	}
	output_end_line(writer->output);
}

static bool is_same_step(const struct link *a, const struct link *b)
{
	return a->from.shape == b->from.shape && a->to.shape == b->to.shape &&
	       a->reference.slot - a->from.range.start == b->reference.slot - b->from.range.start;
}

/* Text shows a run of like steps, as in a linked list, by its first few and its last. */
static void write_chain(struct link_writer *writer, const uint64_t *objects, size_t count)
{
	size_t repeats = 0;
	for (size_t i = count - 1; i-- && !writer->output->err;) {
		struct link previous = writer->link;
		find_link(writer, objects[i]);
		bool repeats_step = i && writer->output->format == FORMAT_TEXT &&
				    is_same_step(&previous, &writer->link);
		if (!repeats_step && repeats >= SHOWN_REPEATS)
			text_format(&writer->output->text, "  ... %zu more such steps\n",
				    repeats - SHOWN_REPEATS + 1);
		repeats = repeats_step ? repeats + 1 : 0;
		if (repeats < SHOWN_REPEATS)
			write_step(writer);
	}
}

static void trail_free(struct trail *trail)
{
	vector_free(&trail->objects);
	vector_free(&trail->parents);
}

/* The chain grows from the goal back to where the search started. */
static struct error *search(const struct graph *graph, const struct roots *roots, uint64_t goal,
			    enum strength weakest, struct trail *chain, uint64_t *lost)
{
	AUTO(trail_free) struct trail trail = { 0 };
	AUTO(reach_free) struct reach reach = { .trail = &trail, .goal = goal };
	struct error *err = reach_begin(&reach, graph, weakest) ?: reach_from_roots(&reach, roots);
	if (err || trail.objects.failed || trail.parents.failed)
		return err ?: error_out_of_memory();
	if (!reach.found_goal && weakest <= FINAL)
		*lost = reach.lost;
	for (uint32_t place = trail.objects.count - 1; reach.found_goal && place != NO_ID;
	     place = trail.parents.items[place])
		VECTOR_PUSH(&chain->objects, trail.objects.items[place]);
	return chain->objects.failed ? error_out_of_memory() : NULL;
}

static const struct root *root_of(const struct roots *roots, uint64_t object)
{
	const struct root *unsure = NULL;
	VECTOR_FOR_EACH(root, roots) {
		if (root->object == object && !root->approximate)
			return root;
		unsure = unsure ?: root->object == object ? root : NULL;
	}
	return unsure;
}

/* A search that did not start at a root started at a class whose loader it had reached. */
static struct error *find_chain(struct link_writer *writer, const struct roots *roots,
				enum strength weakest, struct trail *chain, uint64_t *lost)
{
	const struct graph *graph = writer->reader.graph;
	struct link *link = &writer->link;
	for (uint64_t goal = link->to.range.start; goal;) {
		size_t known = chain->objects.count;
		struct error *err = search(graph, roots, goal, weakest, chain, lost);
		if (err || chain->objects.count == known)
			return err;
		graph_object(&writer->reader, chain->objects.items[chain->objects.count - 1],
			     &link->to);
		link->root = root_of(roots, link->to.range.start);
		uint32_t id = link->root ? NO_ID : mirrored_class(graph, &link->to);
		goal = id == NO_ID ? 0 : loader_of(&writer->reader, id);
	}
	return NULL;
}

struct error *write_path(struct output *output, const struct graph *graph,
			 const struct roots *roots, const struct heap_item *object,
			 struct path_outcome *outcome)
{
	AUTO(trail_free) struct trail chain = { 0 };
	struct link_writer writer = { output, { .graph = graph }, .link.to = *object };
	struct error *err = NULL;
	for (enum strength weakest = STRONG; !err && !chain.objects.count && weakest <= WEAK;
	     weakest++)
		err = find_chain(&writer, roots, weakest, &chain, &outcome->lost);
	output_heading(output, COLUMNS(link_columns), NULL);
	outcome->found = writer.link.root;
	if (err || !outcome->found)
		return err;
	write_step(&writer);
	write_chain(&writer, chain.objects.items, chain.objects.count);
	return NULL;
}
