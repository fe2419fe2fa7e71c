/* Arrays with an entry for each object of a heap, which are read in no order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As calloc(), but asks for huge pages, and an empty array is not NULL. Released by free(). */
void *large_array(size_t count, size_t size);

#define LARGE_ARRAY(type, count) ((type *)large_array(count, sizeof(type)))

/* A set of numbers, with a bit for each. */

static inline size_t bit_words(uint64_t count)
{
	return count / 64 + 1;
}

static inline uint64_t *bits_new(uint64_t count)
{
	return LARGE_ARRAY(uint64_t, bit_words(count));
}

static inline bool bits_has(const uint64_t *bits, uint64_t number)
{
	return bits[number / 64] >> number % 64 & 1;
}

static inline void bits_add(uint64_t *bits, uint64_t number)
{
	bits[number / 64] |= UINT64_C(1) << number % 64;
}

/* For a set that several threads add to. */
static inline void bits_add_atomic(uint64_t *bits, uint64_t number)
{
	uint64_t *word = &bits[number / 64];
	__atomic_fetch_or(word, UINT64_C(1) << number % 64, __ATOMIC_RELAXED);
}
