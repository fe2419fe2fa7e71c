#include "heap/path_tree.h"

#include "base/string_pool.h"
#include "heap/roles.h"

#define MAX_DEPTH 100

/* What two steps must share to be one branch. It holds names, since loaders may repeat a class. */
struct likeness {
	uint32_t parent;
	uint32_t how;
	uint32_t holder;
	uint32_t field;
	uint32_t target;
};

/* The branch that such steps lead to, which may be an earlier one than their parent. */
struct turn {
	struct likeness likeness;
	uint32_t branch;
};

struct builder {
	struct path_tree *tree;
	const struct index *index;
	struct paths paths;
	uint32_t *branch_of_item; /* 1 + the branch, or 0 */
	bool *is_wanted;          /* by class */
	bool *is_collection;      /* by class */
	VECTOR(struct turn) turns;
	struct id_map turn_by_hash;
	VECTOR(uint32_t) way_back; /* the items of a path that have no branch yet */
};

static void builder_free(struct builder *builder)
{
	paths_free(&builder->paths);
	free(builder->branch_of_item);
	free(builder->is_wanted);
	free(builder->is_collection);
	vector_free(&builder->turns);
	id_map_free(&builder->turn_by_hash);
	vector_free(&builder->way_back);
}

static uint32_t name_of(const struct index *index, uint32_t class_id)
{
	return class_id == NO_ID ? 0 : index_class(index, class_id)->name;
}

static struct likeness likeness_of(const struct index *index, uint32_t parent,
				   const struct step_record *step)
{
	struct likeness likeness = { parent, step->traits << 16 | step->strength << 8,
				     .target = name_of(index, step->target_class) };
	if (step->traits & STEP_IN_COLLECTION)
		return likeness;
	likeness.how |= step->kind;
	likeness.holder = step->traits & STEP_FROM_ROOT
				  ? step->method
				  : name_of(index, step->mirror_of == NO_ID ? step->class_id
									    : step->mirror_of);
	likeness.field = step->field == NO_ID ? 0 : index_field(index, step->field)->name;
	return likeness;
}

/* The branch above a step that has taken the same step already, or NO_ID. */
static uint32_t repeated_branch(const struct builder *builder, const struct likeness *likeness)
{
	const struct branch *branches = builder->tree->items;
	for (uint32_t id = likeness->parent; id != NO_ID; id = branches[id].parent) {
		struct likeness own =
			likeness_of(builder->index, likeness->parent, &branches[id].step);
		if (!memcmp(&own, likeness, sizeof(own)))
			return id;
	}
	return NO_ID;
}

/*
 * Whether a step is the third in a row through fields of one class. In a list or a tree, its
 * classes and fields could follow each other in any order, and each order would be a branch.
 */
static bool is_third_link(const struct path_tree *tree, uint32_t parent,
			  const struct step_record *step)
{
	uint32_t above = parent == NO_ID ? NO_ID : tree->items[parent].parent;
	return above != NO_ID && step->field != NO_ID && !(step->traits & STEP_IN_COLLECTION) &&
	       step->mirror_of == NO_ID &&
	       tree->items[parent].step.declared_in == step->declared_in &&
	       tree->items[above].step.declared_in == step->declared_in &&
	       step_is(&tree->items[above].step, REFERENCE_FIELD);
}

/* NOLINTBEGIN(misc-no-recursion): each call is for a branch nearer to the root */
static uint32_t branch_after(struct builder *builder, uint32_t parent,
			     const struct step_record *step, uint32_t item);

static uint32_t choose_branch(struct builder *builder, const struct likeness *likeness,
			      const struct step_record *step, uint32_t item)
{
	struct path_tree *tree = builder->tree;
	uint32_t parent = likeness->parent, repeated = repeated_branch(builder, likeness);
	if (repeated != NO_ID)
		return repeated;
	uint32_t depth = parent == NO_ID ? 0 : tree->items[parent].depth + 1;
	if (depth > MAX_DEPTH || is_third_link(tree, parent, step))
		return branch_after(builder, tree->items[parent].parent, step, item);
	struct branch branch = { paths_step(&builder->paths, item, false), parent, depth,
				 .first_child = NO_ID };
	return VECTOR_PUSH(tree, branch) ? tree->count - 1 : NO_ID;
}

/* NO_ID if memory runs out. */
static uint32_t branch_after(struct builder *builder, uint32_t parent,
			     const struct step_record *step, uint32_t item)
{
	if (step->traits & STEP_IN_COLLECTION && !step->strength &&
	    builder->is_collection[step->target_class] && !builder->is_wanted[step->target_class])
		return parent;
	struct likeness likeness = likeness_of(builder->index, parent, step);
	uint64_t hash = hash_bytes(&likeness, sizeof(likeness));
	uint32_t known = id_map_get(&builder->turn_by_hash, hash);
	if (known != NO_ID &&
	    !memcmp(&builder->turns.items[known].likeness, &likeness, sizeof(likeness)))
		return builder->turns.items[known].branch;
	uint32_t branch = choose_branch(builder, &likeness, step, item);
	if (!VECTOR_PUSH(&builder->turns, { likeness, branch }))
		return NO_ID;
	id_map_put(&builder->turn_by_hash, hash, builder->turns.count - 1);
	return builder->turn_by_hash.failed ? NO_ID : branch;
}
/* NOLINTEND(misc-no-recursion) */

static bool add_instance(struct builder *builder, uint32_t item)
{
	struct paths *paths = &builder->paths;
	if (!paths_reach(paths, item)) {
		builder->tree->unreached++;
		return !paths->failed;
	}
	for (; item != NO_ID && !builder->branch_of_item[item]; item = paths_holder(paths, item))
		if (!VECTOR_PUSH(&builder->way_back, item))
			return false;
	uint32_t branch = item == NO_ID ? NO_ID : builder->branch_of_item[item] - 1;
	while (builder->way_back.count) {
		item = builder->way_back.items[--builder->way_back.count];
		struct step_record step = paths_step(paths, item, true);
		branch = branch_after(builder, branch, &step, item);
		if (branch == NO_ID)
			return false;
		builder->branch_of_item[item] = branch + 1;
	}
	builder->tree->items[branch].ending++;
	builder->tree->reached++;
	return true;
}

static bool add_instances(struct builder *builder, const struct graph *graph)
{
	for (size_t i = 0; i < graph->chunks.count; i++)
		for (struct heap_item item = { 0 }; chunk_next(&graph->chunks.items[i], &item);)
			if (shape_is_object(item.shape) &&
			    builder->is_wanted[shape_class(item.shape)] &&
			    !add_instance(builder, graph_item_number(graph, i, &item)))
				return false;
	return true;
}

struct ranked {
	uint64_t instances;
	uint32_t id;
};

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	return COMPARE(a->instances, b->instances) ?: COMPARE(b->id, a->id);
}

/* A branch comes after its parent, so one pass backwards adds up the counts. */
static bool link_branches(struct path_tree *tree)
{
	AUTO(vector_free) VECTOR(struct ranked) order = { 0 };
	for (uint32_t id = tree->count; id--;) {
		struct branch *branch = &tree->items[id];
		branch->instances += branch->ending;
		if (branch->parent != NO_ID)
			tree->items[branch->parent].instances += branch->instances;
		if (branch->instances)
			VECTOR_PUSH(&order, { branch->instances, id });
	}
	VECTOR_SORT(&order, compare_ranked);
	VECTOR_FOR_EACH(ranked, &order) {
		struct branch *branch = &tree->items[ranked->id];
		uint32_t *first = branch->parent == NO_ID
					  ? &tree->first_root
					  : &tree->items[branch->parent].first_child;
		branch->next = *first;
		*first = ranked->id;
	}
	return !order.failed;
}

struct error *path_tree_build(struct path_tree *tree, const struct graph *graph,
			      const struct class_matches *classes)
{
	AUTO(builder_free)
	struct builder builder = {
		.tree = tree,
		.index = graph->index,
		.branch_of_item = calloc(graph->item_count + 1, sizeof(uint32_t)),
		.is_wanted = calloc(graph->classes.count + 1, sizeof(bool)),
		.is_collection = calloc(graph->classes.count + 1, sizeof(bool)),
	};
	tree->first_root = NO_ID;
	if (!builder.branch_of_item || !builder.is_wanted || !builder.is_collection)
		return error_out_of_memory();
	VECTOR_FOR_EACH(match, classes)
		builder.is_wanted[match->id] = true;
	for (uint32_t id = 0; id < graph->classes.count; id++)
		builder.is_collection[id] = is_collection_part(graph->index, id);
	struct error *err = paths_begin(&builder.paths, graph);
	if (!err && !(add_instances(&builder, graph) && link_branches(tree)))
		err = error_out_of_memory();
	tree->lost = builder.paths.lost;
	return err;
}
