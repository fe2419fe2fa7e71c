/* The links to an object, as `refs` shows them. */
#pragma once

#include "emit/output.h"
#include "heap/paths.h"

/* Writes each referrer as it is found, and gives their number. */
uint64_t write_referrers(struct output *output, const struct graph *graph,
			 const struct heap_item *object);

/* Root first. A path without a root has no rows. */
void write_root_path(struct output *output, const struct graph *graph,
		     const struct root_path *path);
