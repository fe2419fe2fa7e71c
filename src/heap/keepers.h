/*
 * What keeps a class loaded, and what that keeps alive in turn. The VM unloads classes in groups:
 * those of one loader, or a hidden class that was not defined as strong, with its array classes.
 */
#pragma once

#include "heap/graph.h"

/*
 * Sets each class's `keeper` and the graph's `first_of_loader` and `dependencies`, and adds what
 * the groups that are never unloaded hold to its roots. False if some of that cannot be read.
 */
bool find_keepers(struct graph *graph);
