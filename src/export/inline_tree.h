/* The inline chains of a compiled method, merged into a tree of calls with their ranges. */
#pragma once

#include "export/code_map.h"

/* Links are positions in the tree, or NO_ID. */
struct inlined_call {
	uint32_t method;
	int32_t call_bci; /* in the parent's method */
	uint32_t parent;
	uint32_t first_child;
	uint32_t next_sibling;
	VECTOR(struct range) ranges; /* ascending; those of its children too */
};

/* The first is the compiled method itself, and has no ranges. */
struct inline_tree {
	VECTOR(struct inlined_call);
};

void inline_tree_build(struct inline_tree *tree, const struct index *index,
		       const struct code_piece *piece);
void inline_tree_free(struct inline_tree *tree);
