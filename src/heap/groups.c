#include "heap/groups.h"

#include "heap/references.h"

struct error *grouping_begin(struct grouping *grouping, const struct dominators *tree)
{
	const struct index *index = tree->graph->index;
	size_t count = tree->graph->classes.count;
	grouping->tree = tree;
	grouping->classes = calloc(count + 1, sizeof(*grouping->classes));
	if (!grouping->classes)
		return error_out_of_memory();
	AUTO(id_map_free) struct id_map by_name = { 0 };
	for (uint32_t id = 0; id < count; id++) {
		string_id name = index_class(index, id)->name;
		uint32_t namesake = MIN(id_map_get(&by_name, name), id);
		id_map_put(&by_name, name, namesake);
		grouping->classes[id] = (struct class_kinship){ namesake, role_of(index, id),
								is_platform_class(index, id) };
	}
	return by_name.failed ? error_out_of_memory() : NULL;
}

void grouping_free(struct grouping *grouping)
{
	free(grouping->classes);
}

void group_free(struct group *group)
{
	vector_free(&group->members);
}

void groups_free(struct groups *groups)
{
	VECTOR_FOR_EACH(group, groups)
		group_free(group);
	vector_free(groups);
	id_map_free(&groups->by_key);
}

void group_add(struct grouping *grouping, struct group *group, uint32_t node)
{
	if (!VECTOR_PUSH(&group->members, node)) {
		grouping->failed = true;
		return;
	}
	group->retained += grouping->tree->retained[node];
	group->class_id = kinship_of(grouping, node)->namesake;
}

static void add_by_key(struct grouping *grouping, struct groups *groups, uint32_t node,
		       uint32_t field, uint32_t kin)
{
	uint64_t key = (uint64_t)field << 32 | kin;
	uint32_t id = id_map_get(&groups->by_key, key);
	if (id == NO_ID) {
		id = groups->count;
		if (!VECTOR_PUSH(groups, { .has_field = field != NO_ID })) {
			grouping->failed = true;
			return;
		}
		id_map_put(&groups->by_key, key, id);
		grouping->failed |= groups->by_key.failed;
	}
	group_add(grouping, &groups->items[id], node);
}

struct field_search {
	const struct dominators *tree;
	struct id_map field_of_node;
};

static void note_field(void *context, const struct reference *reference)
{
	struct field_search *search = context;
	uint32_t node = dominators_node_at(search->tree, reference->value.target);
	if (node != NO_ID)
		id_map_put(&search->field_of_node, node, reference->field);
}

void group_children(struct grouping *grouping, const uint32_t *nodes, size_t count, uint64_t large,
		    struct groups *children)
{
	const struct dominators *tree = grouping->tree;
	struct graph_reader reader = { .graph = tree->graph };
	/* Keys above those of the classes are free for the groups of one. */
	uint32_t next_single = tree->graph->classes.count;
	for (const uint32_t *node = nodes; node < nodes + count; node++) {
		struct field_search search = { .tree = tree };
		if (*node != ROOT_NODE && tree->end[*node] > *node + 1) {
			struct heap_item object = dominators_object(tree, *node);
			visit_references(&reader, &object, REFERENCE_FIELD | REFERENCE_STATIC,
					 note_field, &search);
		}
		FOR_EACH_DOMINATED(child, tree, *node) {
			const struct class_kinship *class = kinship_of(grouping, child);
			uint32_t field = id_map_get(&search.field_of_node, child);
			/* The two ends of a list belong with the nodes between them. */
			if (count == 1 && class->role == ROLE_CONTENT &&
			    tree->retained[child] < large)
				field = NO_ID;
			bool is_single = field == NO_ID && class->role == ROLE_COLLECTION &&
					 tree->retained[child] >= large;
			add_by_key(grouping, children, child, field,
				   is_single ? next_single++ : class->namesake);
		}
		grouping->failed |= search.field_of_node.failed;
		id_map_free(&search.field_of_node);
	}
}

void group_contents(struct grouping *grouping, const struct group *collections,
		    struct groups *contents)
{
	const struct dominators *tree = grouping->tree;
	VECTOR_FOR_EACH(member, &collections->members) {
		for (uint32_t node = *member + 1; node < tree->end[*member];) {
			const struct class_kinship *class = kinship_of(grouping, node);
			if (class->role == ROLE_COLLECTION) {
				node++;
			} else {
				add_by_key(grouping, contents, node, NO_ID, class->namesake);
				node = tree->end[node];
			}
		}
	}
}

void group_thread_locals(struct grouping *grouping, const struct group *tables,
			 struct groups *by_key)
{
	const struct dominators *tree = grouping->tree;
	struct graph_reader reader = { .graph = tree->graph };
	VECTOR_FOR_EACH(table, &tables->members) {
		FOR_EACH_DOMINATED(child, tree, *table) {
			FOR_EACH_DOMINATED(node, tree, child) {
				struct heap_item entry = dominators_object(tree, node), key;
				uint32_t key_node =
					graph_follow_field(&reader, &entry, "referent", &key)
						? dominators_node_at(tree, key.range.start)
						: NO_ID;
				if (kinship_of(grouping, node)->role == ROLE_COLLECTION)
					add_by_key(grouping, by_key, node, NO_ID, key_node);
			}
		}
	}
}

uint64_t count_within(const struct grouping *grouping, const struct group *group, uint32_t namesake)
{
	uint64_t count = 0;
	VECTOR_FOR_EACH(member, &group->members)
		for (uint32_t node = *member; node < grouping->tree->end[*member]; node++)
			count += kinship_of(grouping, node)->namesake == namesake;
	return count;
}
