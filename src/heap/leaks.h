/* The leak suspects of a heap: where memory accumulates, and which field holds it. */
#pragma once

#include "heap/graph.h"
#include "query/leaks.h"

/* Fills zeroed leaks, which are to be freed even after an error. The graph must have its roots. */
struct error *leaks_find(struct leaks *leaks, const struct graph *graph, unsigned jobs);
