/* Objects with their retained sizes. */
#pragma once

#include "emit/output.h"
#include "heap/dominators.h"

/* Starts the list. */
void dominators_write_heading(struct output *output);

/*
 * Writes a node, unless it is ROOT_NODE, and then the list of those that it immediately dominates.
 * `doubt` says why no size is exact, or is NULL.
 */
void dominators_write(struct output *output, const struct dominators *tree, uint32_t node,
		      const struct node_list *list, const char *doubt);
