/* One epoch's heap, cut into a few thousand cells of about one size, for a picture of it. */
#pragma once

#include "index/index.h"

/* A part of a space, or several small spaces of one name. */
struct heap_cell {
	uint64_t start;
	uint64_t size;
	uint64_t used;
	const char *space;  /* "free" for regions that the collector does not use yet */
	uint32_t top_class; /* the class with most bytes in the cell, or NO_ID */
	uint64_t top_bytes;
};

struct heap_grid {
	VECTOR(struct heap_cell); /* the spaces by address, then the free regions */
	uint64_t cell_size;       /* no cell is larger */
};

void read_heap_grid(const struct index *index, uint32_t epoch, struct heap_grid *grid);
