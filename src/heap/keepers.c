#include "heap/keepers.h"

#include "heap/references.h"

struct keeper_search {
	struct graph *graph;
	struct graph_reader reader;
	bool unloads_classes;
	struct id_map class_of_group; /* no array class, unless the group has no other */
	struct id_map constants;      /* as keys: the arrays of what classes have resolved */
};

static bool is_group_of_loader(struct graph_reader *reader, uint64_t group, uint64_t address)
{
	struct heap_item loader;
	uint64_t own = group;
	if (!graph_object(reader, address, &loader))
		return false;
	const struct field_record *field = graph_field(reader->graph, &loader, "loader_data");
	if (field)
		graph_load(reader, address + field->offset, sizeof(own), &own);
	return own == group;
}

static void add_dependency(struct keeper_search *search, uint64_t holder, uint64_t target)
{
	struct graph *graph = search->graph;
	struct heap_item object;
	if (!graph_object(&search->reader, holder, &object) ||
	    !VECTOR_PUSH(&graph->dependencies,
			 { object.range.start, target,
			   id_map_get(&graph->first_dependency, object.range.start) }))
		return;
	id_map_put(&graph->first_dependency, object.range.start, graph->dependencies.count - 1);
	graph->classes.items[shape_class(object.shape)].may_keep_classes = true;
}

static void find_keeper(struct keeper_search *search, uint32_t id)
{
	struct graph *graph = search->graph;
	struct class_references *class = &graph->classes.items[id];
	struct heap_item loader;
	if (!search->unloads_classes) {
		class->keeper = 0;
	} else if (class->group && class->mirror &&
		   !is_group_of_loader(&search->reader, class->group, class->loader)) {
		uint32_t hidden = id_map_get(&search->class_of_group, class->group);
		class->keeper = graph->classes.items[hidden].mirror;
		if (hidden != id)
			add_dependency(search, class->keeper, class->mirror);
	} else if (graph_object(&search->reader, class->loader, &loader)) {
		class->keeper = class->loader;
		class->next_of_loader = id_map_get(&graph->first_of_loader, class->loader);
		id_map_put(&graph->first_of_loader, class->loader, id);
		graph->classes.items[shape_class(loader.shape)].may_keep_classes = true;
	}
}

struct field_search {
	uint64_t target;
	bool found;
};

static void compare_target(void *context, const struct reference *reference)
{
	struct field_search *search = context;
	search->found |= reference->value.target == search->target;
}

/* Most handles only repeat a reference that the graph has already. */
static bool is_known(struct keeper_search *search, uint64_t keeper, const struct heap_item *held)
{
	const struct graph *graph = search->graph;
	uint32_t mirrored = mirrored_class(graph, held);
	struct field_search fields = { held->range.start, false };
	struct heap_item holder;
	if ((mirrored != NO_ID && graph->classes.items[mirrored].keeper == keeper) ||
	    id_map_get(&search->constants, held->range.start) != NO_ID)
		return true;
	if (graph_object(&search->reader, keeper, &holder))
		visit_references(&search->reader, &holder, REFERENCE_FIELD, compare_target,
				 &fields);
	return fields.found;
}

static void add_holding(void *context, struct holding holding)
{
	struct keeper_search *search = context;
	struct graph *graph = search->graph;
	bool is_root = !holding.group || !search->unloads_classes;
	uint32_t id = is_root ? NO_ID : id_map_get(&search->class_of_group, holding.group);
	uint64_t keeper = id == NO_ID ? 0 : graph->classes.items[id].keeper;
	struct heap_item held, loader;
	/* A loader that has defined no class may still have asked another for one. */
	if (!is_root && id == NO_ID && graph_object(&search->reader, holding.loader, &loader) &&
	    is_group_of_loader(&search->reader, holding.group, loader.range.start))
		keeper = loader.range.start;
	if (!graph_object(&search->reader, holding.object, &held) ||
	    is_known(search, keeper, &held))
		return;
	if (is_root)
		VECTOR_PUSH(&graph->roots, { held.range.start, ROOT_VM, NO_ID, NO_ID, false });
	else
		add_dependency(search, keeper, held.range.start);
}

bool find_keepers(struct graph *graph)
{
	struct keeper_search search = { graph, .reader.graph = graph,
					.unloads_classes = target_unloads_classes(graph->target) };
	for (uint32_t id = 0; id < graph->classes.count; id++) {
		const struct class_references *class = &graph->classes.items[id];
		struct heap_item constants;
		if (class->group && class->mirror &&
		    (!class->elements_offset ||
		     id_map_get(&search.class_of_group, class->group) == NO_ID))
			id_map_put(&search.class_of_group, class->group, id);
		if (graph_object(&search.reader, class->constants, &constants))
			id_map_visit(&search.constants, constants.range.start);
	}
	for (uint32_t id = graph->classes.count; !search.class_of_group.failed && id--;)
		find_keeper(&search, id);
	bool is_whole = target_visit_holdings(graph->target, add_holding, &search);
	graph->roots.failed |= search.class_of_group.failed || search.constants.failed ||
			       graph->first_of_loader.failed || graph->first_dependency.failed ||
			       graph->dependencies.failed;
	id_map_free(&search.class_of_group);
	id_map_free(&search.constants);
	return is_whole;
}
