/* The compiled methods of an index. */
#pragma once

#include "index/index.h"

struct code_list {
	VECTOR(struct code_record);
};

enum code_order {
	IN_ORDER_OF_COMPILATION,
	LARGEST_FIRST,
};

/* Adds every compiled version of the methods whose ids are keys, or with NULL of all methods. */
void list_code(const struct index *index, const struct id_map *methods, enum code_order order,
	       struct code_list *list);

/* 0 if it is not known. */
uint64_t code_size(const struct code_record *code);

#define TIER_COUNT 5

struct tier_total {
	uint64_t methods;
	uint64_t bytes;
};

/* Adds the listed code that has not been freed to the totals of its tier. */
void total_by_tier(const struct code_list *list, struct tier_total totals[TIER_COUNT]);

/* The places in a compiled method for which the compiler recorded an inline chain (PcDescs). */
struct pc_list {
	const struct pc_record *items;
	uint32_t count; /* 0 if the index is damaged there */
};

struct pc_list code_pcs(const struct index *index, const struct code_record *code);

/* For code that has been freed, the number of the last epoch in which it existed. */
uint32_t code_freed_in(const struct index *index, const struct code_record *code);
