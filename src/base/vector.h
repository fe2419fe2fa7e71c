/*
 * Typed growable arrays. A zeroed vector is empty. A failed allocation sets `failed`, which stays
 * set, so a producer appends freely and its owner checks once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/search.h"

struct raw_vector {
	void *items;
	size_t count;
	size_t capacity;
	bool failed;
};

#define VECTOR(type)                                                                               \
	union {                                                                                    \
		struct {                                                                           \
			__typeof__(type) *items;                                                   \
			size_t count;                                                              \
			size_t capacity;                                                           \
			bool failed;                                                               \
		};                                                                                 \
		struct raw_vector raw;                                                             \
	}

/* Appends `count` items, zeroed if `items` is NULL. Returns the first, or NULL on failure. */
void *raw_vector_append(struct raw_vector *vector, const void *items, size_t count, size_t size);

/* The same for one item. Inline, since a search of the heap pushes every object. */
static inline void *raw_vector_push(struct raw_vector *vector, const void *item, size_t size)
{
	if (vector->count == vector->capacity || vector->failed)
		return raw_vector_append(vector, item, 1, size);
	return memcpy((char *)vector->items + vector->count++ * size, item, size);
}

void raw_vector_sort(struct raw_vector *vector, size_t size,
		     int (*compare)(const void *, const void *));

/* Orders structs whose first member is the uint64_t at which they start, or a `struct range`. */
static inline int compare_by_start(const void *left, const void *right)
{
	return COMPARE(load_u64(left), load_u64(right));
}

/* Takes any VECTOR by address, so it also serves as AUTO(vector_free). */
void vector_free(void *vector);

/* NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers */
#define VECTOR_APPEND(vector, source, n)                                                           \
	((__typeof__((vector)->items))raw_vector_append(&(vector)->raw, source, n,                 \
							sizeof(*(vector)->items)))
#define VECTOR_PUSH(vector, ...)                                                                   \
	((__typeof__((vector)->items))raw_vector_push(                                             \
		&(vector)->raw, (__typeof__(*(vector)->items)[]){ __VA_ARGS__ },                   \
		sizeof(*(vector)->items)))
#define VECTOR_SORT(vector, compare)                                                               \
	raw_vector_sort(&(vector)->raw, sizeof(*(vector)->items), compare)
/* NOLINTEND(bugprone-sizeof-expression) */

/* Of items that are sorted by a member, the first whose member is above a value, or the count. */
#define VECTOR_FIRST_ABOVE(vector, member, value)                                                  \
	FIRST_INDEX_WHERE(position, (vector)->count, (vector)->items[position].member > (value))

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator */
#define VECTOR_FOR_EACH(item, vector)                                                              \
	for (__typeof__(*(vector)->items) *item = (vector)->items;                                 \
	     item && item < (vector)->items + (vector)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */
