/* The objects that the VM keeps alive from outside the heap. */
#pragma once

#include "heap/graph.h"

/* Fills `graph->roots`: sorted by kind, without repeats, and each naming the start of an object. */
struct error *roots_find(struct graph *graph);

/* The Java method in whose frame a root of a thread lies, or NO_ID. */
uint32_t method_of_root(const struct index *index, const struct root *root);
