/* How often a trace touched each part of the address space, over its length. */
#pragma once

#include "trace/block.h"

#define HEAT_COLUMNS 256
#define HEAT_HEAP_ROWS 4096

/* After the heap's rows, one for each kind of address outside it. */
#define HEAT_ROWS (HEAT_HEAP_ROWS + KIND_COUNT)

struct heat_column {
	uint64_t counts[HEAT_ROWS];
	uint32_t last_epoch; /* one more than the highest number; 0 if the column is empty */
	bool has_pause;      /* the column has an access of the collector's, or several epochs */
};

/* The length of a trace is not known beforehand, so columns join in pairs as it grows. */
struct heat {
	uint64_t heap_start;
	uint64_t row_size;
	unsigned line_shift; /* a column is 2 to this power lines */
	struct heat_column columns[HEAT_COLUMNS];
};

/* The caller frees the result. NULL if out of memory. */
struct heat *heat_new(const struct index *index);

/* Blocks may come in any order, but one at a time. */
void heat_add(struct heat *heat, const struct block *block);

/* To be called after the last block. Gives the number of columns in use. */
size_t heat_finish(struct heat *heat);
