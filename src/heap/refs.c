#include "heap/refs.h"

#include "heap/reach.h"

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

/* An implied reference is given only where no stored one leads to the goal. */
static void keep_strongest(void *context, const struct reference *reference)
{
	struct link_search *search = context;
	struct reference *best = &search->link.reference;
	if ((!best->kind || (reference->slot && reference->strength < best->strength)) &&
	    leads_to_goal(search, reference))
		*best = *reference;
}

struct link root_path_link(struct graph_reader *reader, const struct root_path *path, size_t step)
{
	const uint64_t *to = &path->items[path->count - 1 - step];
	struct link_search search = { *reader, .link.root = step ? NULL : path->root };
	graph_object(reader, *to, &search.link.to);
	if (step && graph_object(reader, to[1], &search.link.from))
		visit_references(reader, &search.link.from, ALL_REFERENCES, keep_strongest,
				 &search);
	return search.link;
}

/* Adds the objects from the goal back to where the search started, if it finds the goal. */
static struct error *search_back(struct root_path *path, const struct graph *graph, uint64_t goal,
				 enum strength weakest)
{
	AUTO_REACH reach = { .goal = goal };
	struct error *err =
		reach_begin(&reach, graph, weakest) ?: reach_from_roots(&reach, ALL_ROOTS);
	if (err)
		return err;
	if (!reach.found_goal && weakest <= FINAL)
		path->lost = reach.lost;
	for (uint32_t place = reach.trail.count - 1; reach.found_goal && place != NO_ID;
	     place = reach.parents.items[place])
		VECTOR_PUSH(path, reach.trail.items[place]);
	return path->failed ? error_out_of_memory() : NULL;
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

/*
 * A search also starts at the classes of each loader that it reaches. A path that begins at such a
 * class goes on with the path to its loader.
 */
static struct error *search_to_root(struct root_path *path, const struct graph *graph,
				    uint64_t goal, enum strength weakest)
{
	struct graph_reader reader = { .graph = graph };
	while (goal) {
		size_t known = path->count;
		struct error *err = search_back(path, graph, goal, weakest);
		struct heap_item first;
		if (err || path->count == known ||
		    !graph_object(&reader, path->items[path->count - 1], &first))
			return err;
		path->root = root_of(&graph->roots, first.range.start);
		uint32_t id = path->root ? NO_ID : mirrored_class(graph, &first);
		goal = id == NO_ID ? 0 : graph->classes.items[id].loader;
	}
	return NULL;
}

struct error *root_path_find(struct root_path *path, const struct graph *graph,
			     const struct heap_item *object)
{
	struct error *err = NULL;
	for (enum strength weakest = STRONG; !err && !path->count && weakest <= WEAK; weakest++)
		err = search_to_root(path, graph, object->range.start, weakest);
	return err;
}
