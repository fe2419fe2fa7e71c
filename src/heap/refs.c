#include "heap/refs.h"

#include "heap/roots.h"

struct link_search {
	struct graph_reader reader;
	struct link link;
	link_visitor *visit;
	void *context;
	uint64_t count;
	bool ended;
};

static inline bool leads_to_goal(struct link_search *search, const struct reference *reference)
{
	struct heap_item found;
	uint64_t target = reference->value.target, goal = search->link.to.range.start;
	/* Only in a collector's pause can a reference name an old copy of the goal. */
	return (target == goal || search->reader.graph->vm.traits & VM_IN_COLLECTION) &&
	       graph_object(&search->reader, target, &found) && found.range.start == goal;
}

static void report_link(struct link_search *search)
{
	search->count++;
	search->ended |= !search->visit(search->context, &search->link);
}

static inline void report_if_referrer(void *context, const struct reference *reference)
{
	struct link_search *search = context;
	if (!leads_to_goal(search, reference))
		return;
	search->link.reference = *reference;
	report_link(search);
}

uint64_t visit_referrers(const struct graph *graph, const struct heap_item *object,
			 link_visitor *visit, void *context)
{
	struct link_search search = {
		{ .graph = graph }, { .to = *object }, visit, .context = context
	};
	VECTOR_FOR_EACH(root, &graph->roots) {
		search.link.root = root;
		if (root->object == object->range.start)
			report_link(&search);
	}
	search.link.root = NULL;
	struct heap_item *item = &search.link.from;
	VECTOR_FOR_EACH(chunk, &graph->chunks)
		for (*item = (struct heap_item){ 0 }; chunk_next(chunk, item) && !search.ended;)
			if (shape_is_object(item->shape))
				visit_references(&search.reader, item,
						 STORED_REFERENCES | REFERENCE_CONSTANTS,
						 report_if_referrer, &search);
	return search.count;
}

/* Stored references are visited first, so one of those wins among equals. */
static void keep_strongest(void *context, const struct reference *reference)
{
	struct link_search *search = context;
	struct reference *best = &search->link.reference;
	if ((!best->kind || reference->strength < best->strength) &&
	    leads_to_goal(search, reference))
		*best = *reference;
}

struct link link_between(struct graph_reader *reader, const struct heap_item *from,
			 const struct heap_item *to)
{
	struct link_search search = { *reader, .link = { .from = *from, .to = *to } };
	/* A loader may have very many classes, and only a mirror can be one of them. */
	unsigned kinds = shape_kind(to->shape) == ITEM_MIRROR
				 ? ALL_REFERENCES
				 : ALL_REFERENCES ^ REFERENCE_DEFINED_CLASS;
	visit_references(reader, from, kinds, keep_strongest, &search);
	return search.link;
}

struct step_record step_of_link(const struct graph *graph, const struct link *link)
{
	const struct reference *reference = &link->reference;
	const struct root *root = link->root;
	struct step_record step = {
		.target = link->to.range.start,
		.target_class = shape_class(link->to.shape),
		.class_id = NO_ID,
		.mirror_of = NO_ID,
		.field = NO_ID,
		.declared_in = NO_ID,
		.stack = root ? root->stack : NO_ID,
		.method = root && root->stack != NO_ID ? method_of_root(graph->index, root) : NO_ID,
	};
	if (root) {
		step.kind = root->kind;
		step.traits = STEP_FROM_ROOT | (root->approximate ? STEP_APPROXIMATE : 0);
		return step;
	}
	step.object = link->from.range.start;
	step.element = reference->element;
	step.class_id = shape_class(link->from.shape);
	step.mirror_of = mirrored_class(graph, &link->from);
	step.kind = __builtin_ctz(reference->kind ?: REFERENCE_DEFINED_CLASS);
	step.strength = reference->strength;
	if (reference->kind & (REFERENCE_FIELD | REFERENCE_STATIC)) {
		step.field = reference->field;
		step.declared_in = reference->class_id;
	}
	return step;
}
