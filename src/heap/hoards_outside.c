/* Class loaders keep metaspace alive, and direct buffers memory from malloc. */
#include "heap/hoards.h"

#define LEAST_COPIES 5   /* loaders that define the same classes again */
#define MANY_COPIES 20   /* so many of those are suspect at any size */
#define LEAST_LOADERS 50 /* that define classes of their own, as an application's modules do */
#define LEAST_CAPACITY (16 * MIB)

/* The live loaders of one class. */
struct loader_family {
	struct group loaders;
	uint64_t metaspace;
	uint32_t classes;
	uint32_t copies; /* the classes whose name an earlier class has too */
	bool is_approximate;
};

struct families {
	VECTOR(struct loader_family);
	struct id_map by_class;
	struct id_map by_loader;
	uint64_t metaspace; /* of all loaders */
};

static void families_free(struct families *families)
{
	VECTOR_FOR_EACH(family, families)
		group_free(&family->loaders);
	vector_free(families);
	id_map_free(&families->by_class);
	id_map_free(&families->by_loader);
}

static void add_loader(struct grouping *grouping, struct families *families, uint32_t id)
{
	const struct loader_record *loader = index_loader(grouping->tree->graph->index, id);
	uint32_t node = loader->object ? dominators_node_at(grouping->tree, loader->object) : NO_ID;
	families->metaspace += loader->metaspace;
	if (node == NO_ID)
		return;
	uint32_t namesake = kinship_of(grouping, node)->namesake;
	uint32_t place = MIN(id_map_get(&families->by_class, namesake), families->count);
	if (place == families->count && !VECTOR_APPEND(families, NULL, 1))
		return;
	id_map_put(&families->by_class, namesake, place);
	id_map_put(&families->by_loader, id, place);
	struct loader_family *family = &families->items[place];
	group_add(grouping, &family->loaders, node);
	family->metaspace += loader->metaspace;
	family->is_approximate |= loader->measure != MEASURE_EXACT;
}

static int compare_nodes(const void *left, const void *right)
{
	return COMPARE(load_u32(left), load_u32(right));
}

/* What some nodes retain together, where one may dominate another. Sorts them. */
static uint64_t retained_together(const struct dominators *tree, struct group *group)
{
	uint64_t retained = 0;
	uint32_t end = 0;
	VECTOR_SORT(&group->members, compare_nodes);
	VECTOR_FOR_EACH(node, &group->members) {
		retained += *node >= end ? tree->retained[*node] : 0;
		end = MAX(end, tree->end[*node]);
	}
	return retained;
}

/* Each instance counts the same here, since its size in the heap says nothing. */
static void add_hoard(const struct dominators *tree, struct group *group,
		      struct suspect_record suspect, struct hoards *hoards)
{
	struct hoard hoard = { suspect, .sample_count = MIN(group->members.count, HOARD_SAMPLES) };
	hoard.suspect.captured = NO_ID;
	hoard.suspect.class_id = group->class_id;
	hoard.suspect.instances = group->members.count;
	hoard.suspect.retained = retained_together(tree, group);
	for (size_t i = 0; i < hoard.sample_count; i++) {
		uint32_t node = group->members.items[i * group->members.count / hoard.sample_count];
		hoard.samples[i] = dominators_object(tree, node).range.start;
	}
	VECTOR_PUSH(hoards, hoard);
}

static bool is_suspect(const struct loader_family *family, uint64_t metaspace, size_t classes)
{
	size_t loaders = family->loaders.members.count;
	/* If metaspace cannot be measured, the number of classes stands in for it. */
	double share = MAX((double)family->metaspace / (double)(metaspace + 1),
			   (double)family->classes / (double)classes);
	if (family->copies && 2 * family->copies >= family->classes)
		return loaders >= MANY_COPIES || (loaders >= LEAST_COPIES && share >= 0.1);
	return loaders >= LEAST_LOADERS && share >= 0.5;
}

static void find_loaders(struct grouping *grouping, struct hoards *hoards)
{
	const struct index *index = grouping->tree->graph->index;
	size_t classes =
		MIN(index_count(index, SECTION_DEFINITIONS), grouping->tree->graph->classes.count);
	AUTO(families_free) struct families families = { 0 };
	for (uint32_t id = 0; id < index_count(index, SECTION_LOADERS); id++)
		add_loader(grouping, &families, id);
	for (uint32_t id = 0; id < classes; id++) {
		const struct definition_record *definition =
			index_record(index, SECTION_DEFINITIONS, id);
		uint32_t place = id_map_get(&families.by_loader, definition->loader);
		if (place < families.count) {
			families.items[place].classes++;
			families.items[place].copies += grouping->classes[id].namesake != id;
		}
	}
	grouping->failed |=
		families.failed || families.by_class.failed || families.by_loader.failed;
	VECTOR_FOR_EACH(family, &families) {
		struct suspect_record suspect = {
			.kind = SUSPECT_LOADERS,
			.outside = family->metaspace,
			.traits = family->is_approximate ? SUSPECT_APPROXIMATE : 0,
		};
		if (classes && is_suspect(family, families.metaspace, classes))
			add_hoard(grouping->tree, &family->loaders, suspect, hoards);
	}
}

static void find_buffers(struct grouping *grouping, struct hoards *hoards)
{
	const struct dominators *tree = grouping->tree;
	const struct index *index = tree->graph->index;
	struct suspect_record suspect = { .kind = SUSPECT_BUFFERS };
	AUTO_GROUP buffers = { 0 };
	for (size_t id = 0; id < index_count(index, SECTION_BUFFERS); id++) {
		const struct buffer_record *buffer = index_record(index, SECTION_BUFFERS, id);
		uint32_t node = dominators_node_at(tree, buffer->object);
		if (buffer->kind == BUFFER_DIRECT && node != NO_ID && range_size(buffer->range)) {
			suspect.outside += range_size(buffer->range);
			group_add(grouping, &buffers, node);
		}
	}
	if (buffers.members.count &&
	    suspect.outside >= MAX(LEAST_CAPACITY, tree->retained[ROOT_NODE] / 2))
		add_hoard(tree, &buffers, suspect, hoards);
}

struct error *find_outside_hoards(struct grouping *grouping, struct hoards *hoards)
{
	find_loaders(grouping, hoards);
	find_buffers(grouping, hoards);
	return grouping->failed || hoards->failed ? error_out_of_memory() : NULL;
}
