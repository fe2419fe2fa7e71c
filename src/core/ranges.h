/* Sorts and searches arrays of structs whose first member is a `struct range`. */
#ifndef JCOREADDR_CORE_RANGES_H
#define JCOREADDR_CORE_RANGES_H

#include <stdlib.h>

#include "base/numbers.h"

static inline int compare_range_starts(const void *left, const void *right)
{
	const struct range *a = left, *b = right;
	return COMPARE(a->start, b->start);
}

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

#endif
