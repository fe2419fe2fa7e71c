/* Sorts and searches arrays of structs whose first member is a `struct range`. */
#pragma once

#include "base/vector.h"

static inline int locate_in_range(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const struct range *range = item;
	return address < range->start ? -1 : address >= range->end;
}

/* The item of a sorted array that holds an address, or NULL. */
static inline const void *find_range(const void *items, size_t count, size_t size, uint64_t address)
{
	return count ? bsearch(&address, items, count, size, locate_in_range) : NULL;
}

/* Sorts a vector, and drops the items that overlap an earlier one. False if there were any. */
static inline bool order_ranges(struct raw_vector *vector, size_t size)
{
	raw_vector_sort(vector, size, compare_by_start);
	char *items = vector->items;
	size_t listed = vector->count;
	vector->count = 0;
	for (uint64_t i = 0, end = 0; i < listed; i++) {
		const struct range *range = (const void *)(items + i * size);
		if (range->start < end)
			continue;
		end = range->end;
		memmove(items + vector->count++ * size, range, size);
	}
	return vector->count == listed;
}
