/*
 * The paths to all instances of a class, merged into one tree. Paths that go through the same
 * fields and classes share a branch. A collection is one branch, and so is a list of any length.
 */
#pragma once

#include "heap/paths.h"
#include "query/search.h"

struct branch {
	struct step_record step; /* that of one of its paths */
	uint32_t parent;         /* NO_ID for a root */
	uint32_t depth;
	uint64_t instances; /* whose paths go through it or end in it */
	uint64_t ending;
	uint32_t first_child; /* they are linked by `next`, most instances first; or NO_ID */
	uint32_t next;
};

struct path_tree {
	VECTOR(struct branch);
	uint32_t first_root;
	uint64_t reached;
	uint64_t unreached;
	uint64_t lost; /* references that lead nowhere, and may hide a path */
};

/* Fills a zeroed tree, which is to be freed with vector_free() even after an error. */
struct error *path_tree_build(struct path_tree *tree, const struct graph *graph,
			      const struct class_matches *classes);
