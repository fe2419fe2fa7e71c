/*
 * What keeps each of many objects alive, from one search. The search goes breadth first, and only
 * as far as the objects that it is asked for. It takes 4 bytes an object, and up to 8 more.
 *
 *	AUTO_PATHS paths = { 0 };
 *	err = paths_begin(&paths, graph);
 *	for each address:
 *		AUTO_STEPS steps = { 0 };
 *		err = paths_find(&paths, address, &steps);
 *
 * A path is the shortest of the best kind that exists. A chain from a class, a thread or the VM is
 * better than one from a local variable, which will let go when its method returns.
 */
#pragma once

#include "heap/refs.h"

/* What the search turns to, in this order, whenever it has nothing else to follow. */
enum resort {
	RESORT_LASTING_ROOTS,
	RESORT_DEFINED_CLASSES,
	RESORT_THREADS,   /* the fields of a Thread, which lead into a pool's queue from behind */
	RESORT_VARIABLES, /* of the program's own methods, not of those of the JDK that they call */
	RESORT_APPROXIMATE_VARIABLES,
	RESORT_LOCAL_ROOTS,
	RESORT_APPROXIMATE_ROOTS,
	RESORT_SOFT,
	RESORT_FINAL,
	RESORT_WEAK,
	RESORT_COUNT,
};

struct postponed {
	uint64_t target;
	uint32_t from;           /* as in `paths.from` */
	const struct root *root; /* or NULL */
};

/* Of the path to some item. */
struct milestone {
	uint32_t length;
	uint32_t head_end; /* the item to which its first PATH_HEAD steps lead */
};

#define PATHS_BATCH 64

struct paths {
	struct graph_reader reader;
	uint32_t *from; /* by item number: how it was reached; see paths_holder() */
	struct id_map root_of_item;
	VECTOR(uint64_t) level; /* the objects at one distance from the roots */
	VECTOR(uint64_t) next_level;
	size_t visited; /* of `level` */
	uint32_t visiting;
	/* References wait here, so that their targets can be fetched from memory side by side. */
	struct postponed batch[PATHS_BATCH];
	size_t batch_size;
	bool is_in_thread;
	bool seeks_shortest;      /* all roots are equally good, and so are a Thread's fields */
	enum resort worst_resort; /* so far */
	struct class_facts *classes;
	VECTOR(struct postponed) postponed[RESORT_COUNT];
	uint64_t lost; /* references that lead to no object, and may hide a path */
	bool failed;

	/* What many paths share is worked out once. */
	struct id_map searches_of_array;
	struct id_map element_of_item;
	uint32_t searched_array;
	struct id_map milestone_of_item;
	VECTOR(struct milestone) milestones;
};

#define AUTO_PATHS AUTO(paths_free) struct paths

/* Starts a zeroed search, to be freed even after an error. The graph must have its roots. */
struct error *paths_begin(struct paths *paths, const struct graph *graph);
void paths_free(struct paths *paths);

/* A longer path keeps this many steps at its start and at its end. */
#define PATH_HEAD 40
#define PATH_TAIL 24

struct steps {
	VECTOR(struct step_record);
};

#define AUTO_STEPS AUTO(vector_free) struct steps

/*
 * Replaces `steps` by the path to the object that starts at an address, root first. There are none
 * if no root leads to it. A step's `strength` tells if the path is only soft or weak.
 */
struct error *paths_find(struct paths *paths, uint64_t address, struct steps *steps);

struct root_path {
	VECTOR(uint64_t);        /* from the object back to the one that the root names */
	const struct root *root; /* NULL if no root leads to the object */
	uint64_t lost; /* references that lead nowhere, and may hide a path or a stronger one */
};

/*
 * Finds a shortest strong path from any root, or else the strongest path. Fills a zeroed path,
 * which is to be freed with vector_free() even after an error.
 */
struct error *root_path_find(struct root_path *path, const struct graph *graph,
			     const struct heap_item *object);

/* The link into one of a path's objects. Step 0 is the one from the root. */
struct link root_path_link(struct graph_reader *reader, const struct root_path *path, size_t step);

/* The rest is for callers that follow the paths themselves, by item numbers. */

/* Searches on until it has reached the item. False if nothing leads to it, or `failed` is set. */
bool paths_reach(struct paths *paths, uint32_t item);

/* The item before a reached one on its path; NO_ID if a root names it. */
static inline uint32_t paths_holder(const struct paths *paths, uint32_t item)
{
	return paths->from[item] - 2; /* 0 stands for "not reached", and 1 for a root */
}

/* The last step of the path to a reached item. With `quick`, the index of an element is left 0. */
struct step_record paths_step(struct paths *paths, uint32_t item, bool quick);

/* As step_of_link(), and tells whether the step lies inside a collection. */
struct step_record paths_step_of(struct paths *paths, const struct link *link);
