/* The bytes of live objects that hold no information, by the field that holds those objects. */
#pragma once

#include "heap/graph.h"

enum waste_kind {
	WASTE_DUPLICATE_STRING,
	WASTE_DUPLICATE_ARRAY,
	WASTE_EMPTY_COLLECTION,
	WASTE_SPARSE_COLLECTION,
	WASTE_BOX,
	WASTE_PADDING,
	WASTE_KIND_COUNT,
};

struct waste_row {
	enum waste_kind kind;
	uint32_t class_id;
	uint32_t field; /* the holder; NO_ID if only roots and the VM hold the objects */
	uint32_t declared_in;
	uint64_t count;
	uint64_t bytes;
	uint64_t example; /* the object that wastes the most */
	uint64_t example_bytes;
};

struct waste {
	VECTOR(struct waste_row) rows; /* largest first; no byte is in two of them */
	uint64_t live_bytes;
	uint64_t unreadable;      /* strings and arrays that could not be compared */
	uint64_t lost_references; /* lead to no object, and may hide live ones */
};

static inline void waste_free(struct waste *waste)
{
	vector_free(&waste->rows);
}

/* Fills a zeroed waste, which is to be freed even after an error. The graph has its roots. */
struct error *waste_find(const struct graph *graph, struct waste *waste);
