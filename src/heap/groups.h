/*
 * The dominator tree, seen as groups of like objects. What a group holds falls into further groups,
 * so a question can follow the large ones down without looking at the rest.
 */
#pragma once

#include "heap/dominators.h"
#include "heap/roles.h"

struct class_kinship {
	uint32_t namesake; /* the first class of this name, which several loaders may define */
	enum role role;
	bool is_platform;
};

struct grouping {
	const struct dominators *tree;
	struct class_kinship *classes; /* by class id */
	bool failed;
};

/* Fills a zeroed grouping, which is to be freed even after an error. */
struct error *grouping_begin(struct grouping *grouping, const struct dominators *tree);
void grouping_free(struct grouping *grouping);

static inline const struct class_kinship *kinship_of(const struct grouping *grouping, uint32_t node)
{
	return &grouping->classes[grouping->tree->class_id[node]];
}

/* Nodes of one class, of which none dominates another. */
struct group {
	VECTOR(uint32_t) members;
	uint64_t retained;
	uint32_t class_id; /* a namesake */
	bool has_field;    /* one field of their dominators refers to them all */
};

struct groups {
	VECTOR(struct group);
	struct id_map by_key;
};

#define AUTO_GROUPS AUTO(groups_free) struct groups
#define AUTO_GROUP AUTO(group_free) struct group

void group_free(struct group *group);
void groups_free(struct groups *groups);

void group_add(struct grouping *grouping, struct group *group, uint32_t node);

/*
 * Groups what some nodes immediately dominate, by class and by the field that holds it. A
 * collection that no field holds, and that retains `large` bytes, gets a group of its own.
 */
void group_children(struct grouping *grouping, const uint32_t *nodes, size_t count, uint64_t large,
		    struct groups *children);

/* Groups by class what a group of collections holds, through all nodes and inner collections. */
void group_contents(struct grouping *grouping, const struct group *collections,
		    struct groups *contents);

/* Groups the entries of some threads' ThreadLocalMaps by their ThreadLocal. */
void group_thread_locals(struct grouping *grouping, const struct group *tables,
			 struct groups *by_key);

/* The instances of a class among a group's members and all that they dominate. */
uint64_t count_within(const struct grouping *grouping, const struct group *group,
		      uint32_t namesake);
