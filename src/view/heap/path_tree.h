/* The merged paths to the instances of a class. */
#pragma once

#include "emit/output.h"
#include "heap/path_tree.h"

/* Each branch comes before its children. Text shows at most `limit` of the branches at each fork.
 */
void path_tree_write(struct output *output, const struct path_tree *tree, uint64_t limit);
