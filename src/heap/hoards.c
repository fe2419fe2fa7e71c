/*
 * The search follows every large group down the dominator tree, and stops where the objects become
 * many: at the sessions, not at the manager above them or the strings below.
 */
#include "heap/hoards.h"

#include "heap/hoards_scattered.h"

#define FEW 64 /* up to so many objects may be mere holders of the real hoard */
#define MAX_DEPTH 200
#define LEAST_FRAGMENT 200 /* a fragment has at least one such part of the heap */
#define OUTLIER 10         /* times the mean of its group */
#define DWARF 100          /* times smaller than the largest of its group */
#define CHAIN_LINKS 8
#define CHAIN_STEPS 256

/* What a look beneath a group has shown, if it found no hoard there. */
enum build {
	BUILD_DIFFUSE, /* its bytes are in many small parts, as those of a whole application are */
	BUILD_SOLID,   /* most are in one kind of part */
	BUILD_CHAIN,   /* its members lead to more of their kind, as in a list or a tree */
};

static const struct class_kinship *class_of(const struct hoard_search *search,
					    const struct group *group)
{
	return &search->grouping->classes[group->class_id];
}

/* The node in the middle of a chain has many of the chain's class above it. */
static bool is_chain(const struct hoard_search *search, const struct group *group)
{
	const struct dominators *tree = search->tree;
	uint32_t top = largest_member(tree, group), node = top + (tree->end[top] - top) / 2;
	unsigned links = 0;
	for (unsigned steps = 0; node != top && steps < CHAIN_STEPS; steps++) {
		links += kinship_of(search->grouping, node)->namesake == group->class_id;
		node = tree->dominator[node];
	}
	return links >= CHAIN_LINKS && count_within(search->grouping, group, group->class_id) > FEW;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */
static void explore(struct hoard_search *search, struct group *group, uint64_t holders);
static enum build look_beneath(struct hoard_search *search, struct group *group, uint64_t holders);

/* One tenant among hundreds may be the one that leaks. */
static void look_beneath_outliers(struct hoard_search *search, struct group *group,
				  uint64_t holders)
{
	const uint64_t *retained = search->tree->retained;
	uint64_t large = group->retained / group->members.count * OUTLIER;
	AUTO_GROUP outliers = { 0 };
	VECTOR_FOR_EACH(member, &group->members)
		if (retained[*member] >= large && outliers.members.count <= FEW)
			group_add(search->grouping, &outliers, *member);
	uint64_t bytes = outliers.retained;
	if (bytes < search->least || outliers.members.count > FEW)
		return;
	look_beneath(search, &outliers, holders);
	if (outliers.members.count)
		return;
	size_t kept = 0;
	VECTOR_FOR_EACH(member, &group->members)
		if (retained[*member] < large)
			group->members.items[kept++] = *member;
	group->members.count = kept;
	group->retained -= bytes;
}

/*
 * Takes out of a group the members beneath which it finds a hoard. `holders` is the size of the
 * largest group of content above it; threads and classes only pass on what they hold.
 */
static enum build look_beneath(struct hoard_search *search, struct group *group, uint64_t holders)
{
	if (group->retained < search->least || search->depth == MAX_DEPTH)
		return BUILD_DIFFUSE;
	if (class_of(search, group)->role == ROLE_CONTENT) {
		if (group->members.count > FEW) {
			look_beneath_outliers(search, group, holders);
			return BUILD_DIFFUSE;
		}
		if (is_chain(search, group))
			return BUILD_CHAIN;
		holders = MAX(holders, group->members.count);
	}
	AUTO_GROUPS children = { 0 };
	group_children(search->grouping, group->members.items, group->members.count, search->least,
		       &children);
	size_t known = search->hoards->count;
	bool is_solid = false;
	search->depth++;
	VECTOR_FOR_EACH(child, &children) {
		is_solid |= child->retained >= group->retained / 2;
		explore(search, child, holders);
	}
	search->depth--;
	if (search->hoards->count > known)
		group->members.count = group->retained = 0;
	return is_solid ? BUILD_SOLID : BUILD_DIFFUSE;
}

/*
 * Beneath several holders, a hoard must have more objects for each holder than there are holders.
 * Otherwise those are the hoard. It takes more still to prefer String to a class of the program.
 */
static bool outnumbers(const struct hoard_search *search, const struct group *group,
		       uint64_t instances, uint64_t holders)
{
	return holders == 1 ||
	       instances > holders * holders * (class_of(search, group)->is_platform ? holders : 1);
}

static bool accumulates(const struct hoard_search *search, const struct group *group,
			enum build build, uint64_t instances)
{
	const struct class_record *class = index_class(search->tree->graph->index, group->class_id);
	if (class_of(search, group)->role != ROLE_CONTENT)
		return class_of(search, group)->role == ROLE_THREAD && instances > FEW;
	return instances > FEW || class->kind == CLASS_ARRAY ||
	       (instances > 1 && build == BUILD_SOLID);
}

/* What a collection holds, apart from the hoards that were found deeper in it. */
struct contents {
	const struct group *main; /* or NULL */
	enum build build;         /* of that */
	uint64_t objects;
	uint64_t bytes;
	uint64_t program_bytes; /* of the program's own classes */
	uint64_t taken;         /* by the groups that have a hoard beneath them */
};

/* A map's values are of more interest than its keys, which often take more room. */
static uint64_t interest(const struct hoard_search *search, const struct group *group)
{
	if (!group || class_of(search, group)->role == ROLE_MIRROR)
		return 0;
	return class_of(search, group)->is_platform ? group->retained / 8 : group->retained;
}

static struct contents weigh_contents(struct hoard_search *search, struct groups *groups,
				      uint64_t holders)
{
	struct contents contents = { 0 };
	VECTOR_FOR_EACH(group, groups) {
		uint64_t before = group->retained;
		enum build build = look_beneath(search, group, holders);
		contents.taken += before - group->retained;
		contents.objects += group->members.count;
		contents.bytes += group->retained;
		contents.program_bytes +=
			class_of(search, group)->is_platform ? 0 : group->retained;
		if (interest(search, group) > interest(search, contents.main)) {
			contents.main = group;
			contents.build = build;
		}
	}
	return contents;
}

static void explore_collections(struct hoard_search *search, const struct group *collections,
				uint64_t holders)
{
	AUTO_GROUPS groups = { 0 };
	group_contents(search->grouping, collections, &groups);
	struct contents contents = weigh_contents(search, &groups, holders);
	const struct group *main = contents.main;
	uint64_t bytes = collections->retained - contents.taken;
	if (bytes < search->least)
		return;
	/* Its nodes are all that a collection retains if others hold its elements too. */
	if (contents.bytes < bytes / 10 || !main) {
		struct hoard hoard = hoard_of(search->tree, collections, HOARD_SAMPLES);
		hoard.suspect.retained = bytes;
		if (contents.bytes < bytes / 10 && holders == 1)
			count_hoard(search, &hoard, collections);
		return;
	}
	/* Where all lie in one collection, any instance shows the way to it. */
	struct hoard hoard =
		hoard_of(search->tree, main, collections->members.count == 1 ? 1 : HOARD_SAMPLES);
	bool is_platform = class_of(search, main)->is_platform;
	if (!is_platform && !contents.taken)
		hoard.suspect.instances =
			count_within(search->grouping, collections, main->class_id);
	bool is_mixed = is_platform ? main->retained < contents.bytes / 3
				    : main->retained < contents.program_bytes / 3 * 2;
	bool is_hoard = accumulates(search, main, contents.build, hoard.suspect.instances) &&
			(!is_mixed || main->retained >= search->least);
	/* A registry of services is mixed too, so a mixture must be larger to be suspect. */
	is_hoard |= is_mixed && contents.objects > FEW && bytes >= search->live / 3;
	hoard.suspect.retained = bytes;
	hoard.suspect.traits = is_mixed ? SUSPECT_MIXED : 0;
	if (is_hoard && outnumbers(search, main, contents.objects, holders))
		count_hoard(search, &hoard, collections);
}

/* All ThreadLocals share a thread's table, but each large one is a hoard of its own. */
static void explore_thread_locals(struct hoard_search *search, const struct group *tables,
				  uint64_t holders)
{
	AUTO_GROUPS by_key = { 0 };
	AUTO_GROUP rest = { 0 };
	group_thread_locals(search->grouping, tables, &by_key);
	VECTOR_FOR_EACH(entries, &by_key) {
		if (entries->retained >= search->least)
			explore_collections(search, entries, holders);
		else
			VECTOR_FOR_EACH(entry, &entries->members)
				group_add(search->grouping, &rest, *entry);
	}
	size_t known = search->hoards->count;
	if (rest.retained >= search->least)
		explore_collections(search, &rest, holders);
	/* No one of the remaining ThreadLocals is large enough to hold a hoard alone. */
	while (known < search->hoards->count)
		search->hoards->items[known++].suspect.traits |= SUSPECT_SPREAD;
}

/*
 * An array that a running method has too has no dominator, and so lies among all other such arrays
 * of its class. Those have other holders, and must not be counted with it.
 */
static void leave_out_dwarfs(struct hoard_search *search, struct group *group)
{
	const uint64_t *retained = search->tree->retained;
	uint64_t least = retained[largest_member(search->tree, group)] / DWARF;
	AUTO_GROUP large = { 0 };
	VECTOR_FOR_EACH(member, &group->members)
		if (retained[*member] >= least)
			group_add(search->grouping, &large, *member);
	if (large.members.count > FEW || large.retained < MAX(search->least, group->retained / 2))
		return;
	struct group all = *group;
	*group = large;
	large = all;
}

static void explore(struct hoard_search *search, struct group *group, uint64_t holders)
{
	if (group->retained < search->least) {
		if (!search->seeks_fragments && !group->has_field &&
		    group->retained > search->live / LEAST_FRAGMENT &&
		    VECTOR_PUSH(&search->leftovers, *group))
			*group = (struct group){ 0 };
		return;
	}
	if (is_thread_local_table(search->tree->graph->index, group->class_id)) {
		explore_thread_locals(search, group, holders);
		return;
	}
	if (class_of(search, group)->role == ROLE_COLLECTION) {
		explore_collections(search, group, holders);
		return;
	}
	/* Every program has many strings and the like that several objects share. */
	bool is_common = class_of(search, group)->is_platform && !group->has_field &&
			 class_of(search, group)->role == ROLE_CONTENT;
	if (is_common)
		leave_out_dwarfs(search, group);
	enum build build = look_beneath(search, group, holders);
	is_common &= group->members.count > FEW;
	if (group->retained < MAX(search->least, is_common ? search->live / 3 : 0))
		return;
	struct hoard hoard = hoard_of(search->tree, group, HOARD_SAMPLES);
	hoard.may_be_shared = !group->has_field;
	if (build == BUILD_CHAIN || !class_of(search, group)->is_platform)
		hoard.suspect.instances = count_within(search->grouping, group, group->class_id);
	uint64_t instances = build == BUILD_CHAIN ? hoard.suspect.instances : group->members.count;
	if (accumulates(search, group, build, instances) &&
	    outnumbers(search, group, instances, holders))
		count_hoard(search, &hoard, group);
}
/* NOLINTEND(misc-no-recursion) */

static bool lies_in_hoard(const struct hoard_search *search, uint32_t node)
{
	while (node != NO_ID && !bits_has(search->is_counted, node))
		node = search->tree->dominator[node];
	return node != NO_ID;
}

/*
 * A variable that refers to the middle of a queue, if only a stale one, cuts the queue in two in
 * the dominator tree. The smaller piece has the same holder, and belongs to the same suspect.
 */
static void find_fragments(struct hoard_search *search)
{
	uint64_t least = search->least;
	search->seeks_fragments = true;
	search->least = search->live / LEAST_FRAGMENT + 1;
	VECTOR_FOR_EACH(group, &search->leftovers)
		if (search->hoards->count && !lies_in_hoard(search, group->members.items[0]))
			explore(search, group, 1);
	find_strays(search);
	search->seeks_fragments = false;
	search->least = least;
	search->grouping->failed |= search->leftovers.failed;
	groups_free(&search->leftovers);
}

struct error *find_hoards(struct grouping *grouping, struct hoards *hoards)
{
	const struct dominators *tree = grouping->tree;
	AUTO_FREE uint64_t *is_counted = bits_new(tree->count);
	AUTO_FREE uint64_t *is_above_one = bits_new(tree->count);
	if (!is_counted || !is_above_one)
		return error_out_of_memory();
	struct hoard_search search = {
		.grouping = grouping,
		.tree = tree,
		.hoards = hoards,
		.live = tree->retained[ROOT_NODE],
		.least = least_suspect(tree->retained[ROOT_NODE]),
		.is_counted = is_counted,
		.is_above_one = is_above_one,
	};
	AUTO_GROUPS top = { 0 };
	group_children(grouping, &(uint32_t){ ROOT_NODE }, 1, search.least, &top);
	VECTOR_FOR_EACH(group, &top)
		explore(&search, group, 1);
	find_fragments(&search);
	find_scattered(&search);
	if (!hoards->count)
		find_giant(&search);
	return grouping->failed || hoards->failed ? error_out_of_memory() : NULL;
}
