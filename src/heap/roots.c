#include "heap/roots.h"

#include "heap/fields.h"
#include "hotspot/gc/collector.h"
#include "hotspot/gc/values.h"

struct root_search {
	struct roots *roots;
	struct graph_reader reader;
};

static bool add_if_object(struct root_search *search, struct root root, uint64_t address)
{
	struct heap_item object;
	if (!address || !graph_object(&search->reader, address, &object))
		return false;
	root.object = object.range.start;
	VECTOR_PUSH(search->roots, root);
	return true;
}

/*
 * ZGC colours what handles hold, but not what frames do. Such a plain address may be from before a
 * relocation, or of a new page that has taken the old one's place, so each reading of it counts.
 */
static void add_root(void *context, struct root root)
{
	struct root_search *search = context;
	const struct vm *vm = search->reader.graph->vm;
	if (add_if_object(search, root, current_object(vm, root.object)) ||
	    !vm->collector->possible_copy)
		return;
	size_t first = search->roots->count;
	add_if_object(search, root, root.object);
	for (unsigned i = 0; i < POSSIBLE_COPIES; i++)
		add_if_object(search, root, vm->collector->possible_copy(vm, root.object, i));
	struct root *added = search->roots->items + first;
	size_t count = search->roots->count - first;
	bool is_ambiguous = false;
	for (size_t i = 1; i < count; i++)
		is_ambiguous |= added[i].object != added->object;
	for (size_t i = 0; i < count; i++)
		added[i].approximate |= is_ambiguous;
}

uint64_t loader_of(struct graph_reader *reader, uint32_t class_id)
{
	struct heap_item mirror, loader;
	uint64_t address = reader->graph->classes.items[class_id].mirror;
	return graph_object(reader, address, &mirror) &&
			       follow_field(reader, &mirror, "classLoader", &loader)
		       ? loader.range.start
		       : 0;
}

/* A method that runs keeps its class. Those of the boot loader are roots already. */
static void add_running_classes(struct root_search *search, const struct model *model, uint32_t id)
{
	const struct graph *graph = search->reader.graph;
	const struct stack_record *stack = &model->stacks.items[id];
	for (uint32_t depth = 0; depth < stack->frame_count; depth++) {
		uint32_t method = model->frames.items[stack->first_frame + depth].method;
		uint32_t class_id =
			method == NO_ID ? NO_ID : index_method(graph->index, method)->class_id;
		if (class_id < graph->classes.count && loader_of(&search->reader, class_id))
			add_if_object(search, (struct root){ 0, ROOT_FRAME, id, depth, false },
				      graph->classes.items[class_id].mirror);
	}
}

static void add_thread_roots(struct root_search *search, const struct model *model)
{
	for (uint32_t id = 0; id < model->stacks.count; id++) {
		const struct stack_record *stack = &model->stacks.items[id];
		add_if_object(search, (struct root){ 0, ROOT_THREAD, id, NO_ID, false },
			      stack->object);
		add_running_classes(search, model, id);
		for (uint32_t i = 0; i < stack->lock_count; i++) {
			const struct lock_record *lock = &model->locks.items[stack->first_lock + i];
			if (lock->relation != LOCK_PARKED)
				add_if_object(
					search,
					(struct root){ 0, ROOT_MONITOR, id, lock->frame, false },
					lock->object);
		}
	}
}

static int compare_places(const struct root *a, const struct root *b)
{
	return COMPARE(a->kind, b->kind) ?: COMPARE(a->stack, b->stack) ?: COMPARE(a->frame, b->frame) ?: COMPARE(a->object, b->object);
}

/* Of two that are the same, the sure one comes first and is kept. */
static int compare_roots(const void *left, const void *right)
{
	const struct root *a = left, *b = right;
	return compare_places(a, b) ?: COMPARE(a->approximate, b->approximate);
}

struct error *roots_find(struct roots *roots, const struct graph *graph, struct vm *vm)
{
	struct root_search search = { roots, { .graph = graph } };
	const struct root_visitor visitor = { add_root, &search };
	for (uint32_t id = 0; id < graph->classes.count; id++)
		if (!loader_of(&search.reader, id))
			add_if_object(&search, (struct root){ 0, ROOT_CLASS, NO_ID, NO_ID, false },
				      graph->classes.items[id].mirror);
	add_thread_roots(&search, vm->model);
	roots->missing = visit_handle_roots(vm, visitor);
	if (vm->entries.missing[CAP_FRAMES] || vm->entries.missing[CAP_CODE] || vm->lost_threads)
		roots->missing = "the frames of some threads";
	if (!vm->entries.missing[CAP_CODE])
		visit_frame_roots(vm, visitor);
	VECTOR_SORT(roots, compare_roots);
	size_t kept = 0;
	VECTOR_FOR_EACH(root, roots)
		if (!kept || compare_places(root, &roots->items[kept - 1]))
			roots->items[kept++] = *root;
	roots->count = kept;
	return roots->failed || vm->running_registers.failed ? error_out_of_memory() : NULL;
}

const char *root_kind_name(enum root_kind kind)
{
	static const char *const names[] = { "class",   "frame",  "jni_global", "jni_local",
					     "monitor", "thread", "vm" };
	return names[kind];
}
