#include "heap/roots.h"

#include "heap/keepers.h"

static uint64_t object_at(void *reader, uint64_t address)
{
	return address ? graph_object_start(reader, address) : 0;
}

static void add_root(struct roots *roots, struct graph_reader *reader, struct root root)
{
	root.object = object_at(reader, root.object);
	if (root.object)
		VECTOR_PUSH(roots, root);
}

static void add_thread_roots(struct roots *roots, struct graph_reader *reader, uint32_t id)
{
	const struct graph *graph = reader->graph;
	const struct stack_record *stack = index_stack(graph->index, id);
	add_root(roots, reader, (struct root){ stack->object, ROOT_THREAD, id, NO_ID, false });
	/* A running method keeps its class alive. Some classes are roots already. */
	for (uint32_t depth = 0; depth < stack->frame_count; depth++) {
		uint32_t method = index_frame(graph->index, stack->first_frame + depth)->method;
		uint32_t class_id =
			method == NO_ID ? NO_ID : index_method(graph->index, method)->class_id;
		if (class_id < graph->classes.count &&
		    !class_is_root(&graph->classes.items[class_id]))
			add_root(roots, reader,
				 (struct root){ graph->classes.items[class_id].mirror, ROOT_FRAME,
						id, depth, false });
	}
	for (uint32_t i = 0; i < stack->lock_count; i++) {
		const struct lock_record *lock = index_lock(graph->index, stack->first_lock + i);
		if (lock->relation != LOCK_PARKED)
			add_root(roots, reader,
				 (struct root){ lock->object, ROOT_MONITOR, id, lock->frame,
						false });
	}
}

static int compare_places(const struct root *a, const struct root *b)
{
	return COMPARE(a->kind, b->kind) ?: COMPARE(a->stack, b->stack) ?: COMPARE(a->frame, b->frame) ?: COMPARE(a->object, b->object);
}

/* Of two roots for the same place and object, the exact one sorts first and is kept. */
static int compare_roots(const void *left, const void *right)
{
	const struct root *a = left, *b = right;
	return compare_places(a, b) ?: COMPARE(a->approximate, b->approximate);
}

struct error *roots_find(struct graph *graph)
{
	struct roots *roots = &graph->roots;
	struct graph_reader reader = { .graph = graph };
	bool has_holdings = find_keepers(graph);
	VECTOR_FOR_EACH(class, &graph->classes)
		if (class_is_root(class))
			add_root(roots, &reader,
				 (struct root){ class->mirror, ROOT_CLASS, NO_ID, NO_ID, false });
	for (uint32_t id = 0; id < index_count(graph->index, SECTION_STACKS); id++)
		add_thread_roots(roots, &reader, id);
	target_add_roots(graph->target, roots, object_at, &reader);
	if (!has_holdings && !roots->missing)
		roots->missing = "what the VM holds for class loaders";
	VECTOR_SORT(roots, compare_roots);
	size_t kept = 0;
	VECTOR_FOR_EACH(root, roots)
		if (!kept || compare_places(root, &roots->items[kept - 1]))
			roots->items[kept++] = *root;
	roots->count = kept;
	return roots->failed ? error_out_of_memory() : NULL;
}

/* The frame of a root may be a stub's, which belongs to the Java method below it. */
uint32_t method_of_root(const struct index *index, const struct root *root)
{
	const struct stack_record *stack = index_stack(index, root->stack);
	for (uint32_t depth = root->frame; depth < stack->frame_count; depth++)
		if (index_frame(index, stack->first_frame + depth)->method != NO_ID)
			return index_frame(index, stack->first_frame + depth)->method;
	return NO_ID;
}
