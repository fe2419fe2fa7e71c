/*
 * Interned strings, named by their offset in one block of NUL-terminated text.
 * A zeroed pool is empty; offset 0 is "" and is also what a failed allocation gives.
 */
#pragma once

#include <stdint.h>

#include "base/id_map.h"
#include "base/vector.h"

typedef uint32_t string_id;

struct string_pool {
	VECTOR(char) text;
	struct id_map by_hash;
};

/* The text ends early at a NUL. It must not point into the pool. */
string_id string_pool_intern(struct string_pool *pool, const char *text, size_t length);

/* Valid until the pool next grows. */
static inline const char *string_pool_get(const struct string_pool *pool, string_id id)
{
	return id ? pool->text.items + id : "";
}

void string_pool_free(struct string_pool *pool);

/* Fast and not cryptographic. */
uint64_t hash_bytes(const void *bytes, size_t length);
