#include "heap/hoards_scattered.h"

#define LEAST_SCATTERED 10 /* instances that have no holder in common */
#define MAX_STRAYS 32
#define MAX_SCATTERED 3 /* classes of those; each costs a pass over the tree */

/* Instances beneath others of their class are left out. */
struct scattered_class {
	uint64_t retained;
	uint32_t instances;
	uint32_t end; /* of the last instance's nodes */
};

/* Totals by class the content that no hoard has yet, and lists the instances of one class. */
static void total_uncounted(struct hoard_search *search, struct scattered_class *classes,
			    uint32_t listed, struct group *group)
{
	const struct dominators *tree = search->tree;
	memset(classes, 0, tree->graph->classes.count * sizeof(*classes));
	for (uint32_t node = ROOT_NODE + 1; node < tree->count;) {
		if (bits_has(search->is_counted, node)) {
			node = tree->end[node];
			continue;
		}
		const struct class_kinship *kinship = kinship_of(search->grouping, node);
		struct scattered_class *class = &classes[kinship->namesake];
		if (kinship->role == ROLE_CONTENT && node >= class->end &&
		    !bits_has(search->is_above_one, node)) {
			*class = (struct scattered_class){ class->retained + tree->retained[node],
							   class->instances + 1, tree->end[node] };
			if (kinship->namesake == listed)
				group_add(search->grouping, group, node);
		}
		node++;
	}
}

/* The class whose instances are large together, though no holder has many of them; or NO_ID. */
static uint32_t choose_scattered(const struct hoard_search *search,
				 const struct scattered_class *classes)
{
	uint32_t best = NO_ID;
	for (uint32_t id = 0; id < search->tree->graph->classes.count; id++) {
		bool is_platform = search->grouping->classes[id].is_platform;
		uint64_t least = MAX(search->least, is_platform ? search->live / 3 * 2 : 0);
		if (classes[id].instances >= LEAST_SCATTERED && classes[id].retained >= least &&
		    (best == NO_ID || classes[id].retained > classes[best].retained))
			best = id;
	}
	return best;
}

void find_scattered(struct hoard_search *search)
{
	AUTO_FREE struct scattered_class *classes =
		calloc(search->tree->graph->classes.count + 1, sizeof(*classes));
	search->grouping->failed |= !classes;
	for (int i = 0; classes && i < MAX_SCATTERED; i++) {
		AUTO_GROUP group = { 0 };
		if (search->live - search->counted < search->least)
			return;
		total_uncounted(search, classes, NO_ID, &group);
		uint32_t class_id = choose_scattered(search, classes);
		if (class_id != NO_ID)
			total_uncounted(search, classes, class_id, &group);
		if (!group.members.count)
			return;
		struct hoard hoard = hoard_of(search->tree, &group, HOARD_SAMPLES);
		hoard.suspect.instances = count_within(search->grouping, &group, class_id);
		count_hoard(search, &hoard, &group);
	}
}

void find_strays(struct hoard_search *search)
{
	AUTO_FREE struct scattered_class *classes =
		calloc(search->tree->graph->classes.count + 1, sizeof(*classes));
	search->grouping->failed |= !classes;
	for (size_t i = 0, known = search->hoards->count; classes && i < known; i++) {
		const struct hoard *hoard = &search->hoards->items[i];
		AUTO_GROUP strays = { 0 };
		if (!hoard->is_fragment &&
		    !search->grouping->classes[hoard->suspect.class_id].is_platform)
			total_uncounted(search, classes, hoard->suspect.class_id, &strays);
		if (strays.members.count > MAX_STRAYS)
			continue;
		VECTOR_FOR_EACH(node, &strays.members) {
			AUTO_GROUP one = { 0 };
			group_add(search->grouping, &one, *node);
			if (!one.members.count)
				return;
			struct hoard stray = hoard_of(search->tree, &one, 1);
			stray.suspect.instances =
				count_within(search->grouping, &one, one.class_id);
			count_hoard(search, &stray, &one);
		}
	}
}

void find_giant(struct hoard_search *search)
{
	const struct dominators *tree = search->tree;
	uint32_t giant = NO_ID;
	for (uint32_t node = ROOT_NODE + 1; node < tree->count;) {
		if (tree->retained[node] < MAX(search->least, search->live / 3 * 2)) {
			node = tree->end[node];
			continue;
		}
		const struct class_kinship *class = kinship_of(search->grouping, node);
		if (class->role == ROLE_CONTENT && !class->is_platform &&
		    !tree->graph->classes.items[tree->class_id[node]].is_loader)
			giant = node;
		node++;
	}
	AUTO_GROUP group = { 0 };
	if (giant != NO_ID)
		group_add(search->grouping, &group, giant);
	if (group.members.count)
		VECTOR_PUSH(search->hoards, hoard_of(tree, &group, 1));
}
