/*
 * A reader of untrusted bytes whose failure is sticky: decode a whole record, check `failed`
 * once, and only then use the values. Reads past the end give 0.
 */
#pragma once

#include <stddef.h>

#include "base/numbers.h"

struct cursor {
	const uint8_t *pos;
	size_t left;
	bool failed;
};

/* The next `size` bytes, or NULL. */
static inline const uint8_t *cursor_take(struct cursor *cursor, size_t size)
{
	if (cursor->failed || cursor->left < size || !cursor->pos) {
		cursor->failed = true;
		return NULL;
	}
	const uint8_t *bytes = cursor->pos;
	cursor->pos += size;
	cursor->left -= size;
	return bytes;
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 1);
	return bytes ? *bytes : 0;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 2);
	return bytes ? load_u16(bytes) : 0;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 4);
	return bytes ? load_u32(bytes) : 0;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 8);
	return bytes ? load_u64(bytes) : 0;
}
