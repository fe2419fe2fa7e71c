/* The one binary search. */
#pragma once

#include <stddef.h>

/*
 * The first index below `count` at which a condition holds, or `count`. The condition names the
 * index as `i`, and must stay true once it has become true:
 *
 *	size_t next = FIRST_INDEX_WHERE(i, count, starts[i] > address);
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is a declarator */
#define FIRST_INDEX_WHERE(i, count, condition)                                                     \
	({                                                                                         \
		size_t search_low = 0, search_high = (count);                                      \
		while (search_low < search_high) {                                                 \
			size_t i = (search_low + search_high) / 2;                                 \
			if (condition)                                                             \
				search_high = i;                                                   \
			else                                                                       \
				search_low = i + 1;                                                \
		}                                                                                  \
		search_low;                                                                        \
	})
/* NOLINTEND(bugprone-macro-parentheses) */
