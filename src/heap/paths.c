#include "heap/paths.h"

#include "heap/roles.h"
#include "heap/roots.h"

#define FROM_ROOT 1
#define MILESTONE_DISTANCE 256
#define LONG_ARRAY_BYTES KIB
#define MOST_SEARCHES 32

struct class_facts {
	bool is_reached; /* its mirror */
	bool is_known;   /* the next two have been worked out */
	bool is_part;    /* of a collection */
	enum role role;
};

static enum resort resort_of_root(struct graph_reader *reader, const struct root *root)
{
	const struct index *index = reader->graph->index;
	struct heap_item object;
	if (root->kind == ROOT_THREAD || root->stack == NO_ID)
		return root->approximate ? RESORT_APPROXIMATE_ROOTS : RESORT_LASTING_ROOTS;
	/* A frame names the class of its method, whose static fields outlast the call. */
	if (root->kind == ROOT_FRAME && !root->approximate &&
	    graph_object(reader, root->object, &object) && shape_kind(object.shape) == ITEM_MIRROR)
		return RESORT_LASTING_ROOTS;
	uint32_t method = root->kind == ROOT_FRAME ? method_of_root(index, root) : NO_ID;
	if (method != NO_ID && !is_platform_class(index, index_method(index, method)->class_id))
		return root->approximate ? RESORT_APPROXIMATE_VARIABLES : RESORT_VARIABLES;
	return root->approximate ? RESORT_APPROXIMATE_ROOTS : RESORT_LOCAL_ROOTS;
}

static void postpone(struct paths *paths, enum resort resort, struct postponed link)
{
	paths->failed |= !VECTOR_PUSH(&paths->postponed[resort], link);
}

/*
 * Of two roots for an object, the first wins. A stack's frames are listed innermost first, but a
 * variable belongs to the outermost method that has it: the others were passed it, or are stale.
 */
static void postpone_roots(struct paths *paths, const struct roots *roots)
{
	for (size_t first = 0, end = 0; first < roots->count; first = end) {
		while (end < roots->count && roots->items[end].kind == roots->items[first].kind &&
		       roots->items[end].stack == roots->items[first].stack)
			end++;
		for (size_t i = end; i-- > first;)
			postpone(paths, resort_of_root(&paths->reader, &roots->items[i]),
				 (struct postponed){ roots->items[i].object, FROM_ROOT,
						     &roots->items[i] });
	}
}

struct error *paths_begin(struct paths *paths, const struct graph *graph)
{
	paths->reader.graph = graph;
	if (graph->item_count >= NO_ID - 2)
		return error_new(ERROR_LIMIT, "the heap has more objects than a search can number");
	paths->from = calloc(graph->item_count + 1, sizeof(*paths->from));
	paths->classes = calloc(graph->classes.count + 1, sizeof(*paths->classes));
	postpone_roots(paths, &graph->roots);
	paths->failed |= !paths->from || !paths->classes;
	return paths->failed ? error_out_of_memory() : NULL;
}

void paths_free(struct paths *paths)
{
	free(paths->from);
	free(paths->classes);
	id_map_free(&paths->root_of_item);
	id_map_free(&paths->searches_of_array);
	id_map_free(&paths->element_of_item);
	id_map_free(&paths->milestone_of_item);
	vector_free(&paths->milestones);
	vector_free(&paths->level);
	vector_free(&paths->next_level);
	for (size_t i = 0; i < RESORT_COUNT; i++)
		vector_free(&paths->postponed[i]);
}

static const struct class_facts *facts_of(struct paths *paths, uint32_t class_id)
{
	const struct index *index = paths->reader.graph->index;
	struct class_facts *facts = &paths->classes[class_id];
	if (UNLIKELY(!facts->is_known)) {
		facts->is_known = true;
		facts->role = role_of(index, class_id);
		facts->is_part = is_collection_part(index, class_id);
	}
	return facts;
}

/* The number of the object that starts at an address, or NO_ID. */
static uint32_t find_item(struct paths *paths, uint64_t address, struct heap_item *object)
{
	return graph_object(&paths->reader, address, object)
		       ? graph_item_number(paths->reader.graph, paths->reader.chunk, object)
		       : NO_ID;
}

static inline void arrive(struct paths *paths, struct postponed link, uint64_t item)
{
	paths->lost += item == NO_ITEM && paths->worst_resort != RESORT_WEAK;
	if (item == NO_ITEM || paths->from[item])
		return;
	paths->from[item] = link.from;
	if (link.root)
		id_map_put(&paths->root_of_item, item,
			   link.root - paths->reader.graph->roots.items);
	paths->failed |=
		!VECTOR_PUSH(&paths->next_level, link.target) || paths->root_of_item.failed;
}

static void follow_batch(struct paths *paths)
{
	const struct graph *graph = paths->reader.graph;
	uint64_t items[PATHS_BATCH];
	size_t count = paths->batch_size;
	for (size_t i = 0; i < count; i++) {
		items[i] = graph_object_number(graph, paths->batch[i].target);
		__builtin_prefetch(&paths->from[MIN(items[i], graph->item_count)]);
	}
	for (size_t i = 0; i < count; i++)
		arrive(paths, paths->batch[i], items[i]);
	paths->batch_size = 0;
}

static inline void add_to_batch(struct paths *paths, struct postponed link)
{
	graph_prefetch_number(paths->reader.graph, link.target);
	paths->batch[paths->batch_size++] = link;
	if (paths->batch_size == PATHS_BATCH)
		follow_batch(paths);
}

static inline void follow(void *context, const struct reference *reference)
{
	struct paths *paths = context;
	struct postponed link = { reference->value.target, paths->visiting + 2, NULL };
	/* Every object refers to its class, and looking the mirror up each time would be slow. */
	if (reference->kind & (REFERENCE_CLASS | REFERENCE_SUPERCLASS)) {
		if (LIKELY(paths->classes[reference->class_id].is_reached))
			return;
		paths->classes[reference->class_id].is_reached = true;
	}
	if (reference->strength != STRONG)
		postpone(paths, RESORT_SOFT + (reference->strength - SOFT), link);
	else if (reference->kind == REFERENCE_DEFINED_CLASS)
		postpone(paths, RESORT_DEFINED_CLASSES, link);
	else if (paths->is_in_thread && reference->kind == REFERENCE_FIELD)
		postpone(paths, RESORT_THREADS, link);
	else
		add_to_batch(paths, link);
}

static void visit(struct paths *paths, uint64_t address)
{
	struct heap_item object;
	paths->visiting = find_item(paths, address, &object);
	if (paths->visiting == NO_ID)
		return;
	paths->is_in_thread = !paths->seeks_shortest &&
			      facts_of(paths, shape_class(object.shape))->role == ROLE_THREAD;
	visit_references(&paths->reader, &object, ALL_REFERENCES, follow, paths);
}

static void visit_some(struct paths *paths)
{
	size_t count = MIN(paths->level.count - paths->visited, PATHS_BATCH / 2);
	graph_prefetch_objects(paths->reader.graph, paths->level.items + paths->visited, count);
	while (count--)
		visit(paths, paths->level.items[paths->visited++]);
	follow_batch(paths);
}

static void resort_to(struct paths *paths, enum resort resort)
{
	if (paths->postponed[resort].count)
		paths->worst_resort = MAX(paths->worst_resort, resort);
	VECTOR_FOR_EACH(link, &paths->postponed[resort])
		arrive(paths, *link, graph_object_number(paths->reader.graph, link->target));
	paths->postponed[resort].count = 0;
}

/* False once nothing is left to follow. */
static bool start_level(struct paths *paths)
{
	for (enum resort next = 0; next < RESORT_COUNT && !paths->next_level.count; next++)
		resort_to(paths, next);
	struct raw_vector done = paths->level.raw;
	paths->level.raw = paths->next_level.raw;
	paths->next_level.raw = done;
	paths->next_level.count = paths->visited = 0;
	return paths->level.count;
}

bool paths_reach(struct paths *paths, uint32_t item)
{
	while (!paths->from[item] && !paths->failed &&
	       (paths->visited < paths->level.count || start_level(paths)))
		visit_some(paths);
	return paths->from[item] && !paths->failed;
}

static void note_element(void *context, const struct reference *reference)
{
	struct paths *paths = context;
	uint64_t item = graph_object_number(paths->reader.graph, reference->value.target);
	if (item != NO_ITEM && paths_holder(paths, item) == paths->searched_array &&
	    id_map_get(&paths->element_of_item, item) == NO_ID)
		id_map_put(&paths->element_of_item, item, reference->element);
}

/*
 * An item's index in the array that holds it, or NO_ID if it is to be searched for. A long array
 * that many paths lead through has all its elements noted at once.
 */
static uint32_t noted_element(struct paths *paths, const struct heap_item *array, uint32_t item)
{
	if (array->range.end - array->range.start < LONG_ARRAY_BYTES)
		return NO_ID;
	uint32_t holder = paths_holder(paths, item);
	uint32_t before = id_map_get(&paths->searches_of_array, holder);
	uint32_t searches = before == NO_ID ? 1 : before + 1;
	id_map_put(&paths->searches_of_array, holder, searches);
	if (searches == MOST_SEARCHES) {
		paths->searched_array = holder;
		visit_references(&paths->reader, array, REFERENCE_ELEMENT, note_element, paths);
	}
	paths->failed |= paths->searches_of_array.failed || paths->element_of_item.failed;
	return id_map_get(&paths->element_of_item, item);
}

struct step_record paths_step(struct paths *paths, uint32_t item, bool quick)
{
	const struct graph *graph = paths->reader.graph;
	struct link link = { .to = graph_item(graph, item) };
	uint32_t holder = paths_holder(paths, item);
	if (holder == NO_ID) {
		link.root = &graph->roots.items[id_map_get(&paths->root_of_item, item)];
		return step_of_link(graph, &link);
	}
	link.from = graph_item(graph, holder);
	bool is_element = graph->classes.items[shape_class(link.from.shape)].elements_offset &&
			  shape_kind(link.to.shape) != ITEM_MIRROR;
	uint32_t element = quick && is_element ? 0 : noted_element(paths, &link.from, item);
	if (element != NO_ID)
		link.reference = (struct reference){ REFERENCE_ELEMENT, .element = element };
	else
		link = link_between(&paths->reader, &link.from, &link.to);
	return paths_step_of(paths, &link);
}

struct step_record paths_step_of(struct paths *paths, const struct link *link)
{
	struct step_record step = step_of_link(paths->reader.graph, link);
	if (step_is(&step, REFERENCE_ELEMENT) ||
	    (step_is(&step, REFERENCE_FIELD) && facts_of(paths, step.declared_in)->is_part))
		step.traits |= STEP_IN_COLLECTION;
	return step;
}

/* Walks back to a root or an earlier milestone, so many objects on one long list share the walk. */
static struct milestone milestone_of(struct paths *paths, uint32_t item)
{
	uint32_t walked = 0, known = NO_ID;
	for (uint32_t at = item;
	     at != NO_ID && (known = id_map_get(&paths->milestone_of_item, at)) == NO_ID;
	     at = paths_holder(paths, at))
		walked++;
	struct milestone end =
		known == NO_ID ? (struct milestone){ 0, item } : paths->milestones.items[known];
	end.length += walked;
	for (uint32_t length = end.length; known == NO_ID && length > PATH_HEAD; length--)
		end.head_end = paths_holder(paths, end.head_end);
	for (uint32_t i = 0; i < walked; i++, item = paths_holder(paths, item))
		if ((end.length - i) % MILESTONE_DISTANCE == 0 &&
		    VECTOR_PUSH(&paths->milestones, { end.length - i, end.head_end }))
			id_map_put(&paths->milestone_of_item, item, paths->milestones.count - 1);
	paths->failed |= paths->milestones.failed || paths->milestone_of_item.failed;
	return end;
}

static void add_last_steps(struct paths *paths, uint32_t item, uint32_t count, struct steps *steps)
{
	struct step_record *added = count ? VECTOR_APPEND(steps, NULL, count) : NULL;
	for (; added && count--; item = paths_holder(paths, item))
		added[count] = paths_step(paths, item, false);
}

struct error *paths_find(struct paths *paths, uint64_t address, struct steps *steps)
{
	struct heap_item object;
	uint32_t item = find_item(paths, address, &object);
	steps->count = 0;
	if (item == NO_ID || !paths_reach(paths, item))
		return paths->failed ? error_out_of_memory() : NULL;

	struct milestone end = milestone_of(paths, item);
	uint32_t head = MIN(end.length, PATH_HEAD), tail = MIN(end.length - head, PATH_TAIL);
	add_last_steps(paths, end.head_end, head, steps);
	add_last_steps(paths, item, tail, steps);
	if (tail && !steps->failed)
		steps->items[head].skipped = end.length - head - tail;
	return steps->failed || paths->failed ? error_out_of_memory() : NULL;
}

struct error *root_path_find(struct root_path *path, const struct graph *graph,
			     const struct heap_item *object)
{
	/* Of two roots for an object the first wins, so the exact ones lead. */
	static const enum resort roots[] = { RESORT_LASTING_ROOTS, RESORT_VARIABLES,
					     RESORT_LOCAL_ROOTS, RESORT_APPROXIMATE_VARIABLES,
					     RESORT_APPROXIMATE_ROOTS };
	AUTO_PATHS paths = { .seeks_shortest = true };
	struct error *err = paths_begin(&paths, graph);
	if (err)
		return err;
	for (size_t i = 0; i < COUNT_OF(roots); i++)
		resort_to(&paths, roots[i]);
	struct heap_item found;
	uint32_t item = find_item(&paths, object->range.start, &found);
	bool is_reached = item != NO_ID && paths_reach(&paths, item);
	for (; is_reached && item != NO_ID; item = paths_holder(&paths, item)) {
		VECTOR_PUSH(path, graph_item(graph, item).range.start);
		if (paths_holder(&paths, item) == NO_ID)
			path->root = &graph->roots.items[id_map_get(&paths.root_of_item, item)];
	}
	path->lost = !is_reached || paths.worst_resort >= RESORT_SOFT ? paths.lost : 0;
	return paths.failed || path->failed ? error_out_of_memory() : NULL;
}

struct link root_path_link(struct graph_reader *reader, const struct root_path *path, size_t step)
{
	const uint64_t *to = &path->items[path->count - 1 - step];
	struct link link = { .root = step ? NULL : path->root };
	graph_object(reader, *to, &link.to);
	if (step && graph_object(reader, to[1], &link.from))
		return link_between(reader, &link.from, &link.to);
	return link;
}
