/*
 * A growing piece of output. A zeroed text is empty and is not NUL-terminated. As with vectors, a
 * failed allocation sets `failed`, so writers append freely and the owner checks once.
 * These functions take our own words; the target's go through emit/escape.h.
 */
#pragma once

#include "base/cleanup.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/vector.h"

struct text {
	VECTOR(char); /* anonymous, so the vector macros take a text */
};

#define AUTO_TEXT AUTO(vector_free) struct text

static inline void text_bytes(struct text *text, const char *bytes, size_t length)
{
	if (LIKELY(length < text->capacity - text->count)) {
		memcpy(text->items + text->count, bytes, length);
		text->count += length;
	} else {
		VECTOR_APPEND(text, bytes, length);
	}
}

/* Copies and searches in fixed steps may run this far past the end of a text. */
#define TEXT_PADDING 32

/* The end of the text, with room for `size` more bytes and padding; NULL on failure. */
static inline char *text_room(struct text *text, size_t size)
{
	size += TEXT_PADDING;
	if (UNLIKELY(size > text->capacity - text->count)) {
		if (!VECTOR_APPEND(text, NULL, size))
			return NULL;
		text->count -= size;
	}
	return text->items + text->count;
}

/* Copies a source that has padding after it into the room of text_room(), and gives the new end. */
static inline char *put_padded_bytes(char *end, const char *bytes, size_t length)
{
	for (size_t done = 0; done < length; done += TEXT_PADDING)
		memcpy(end + done, bytes + done, TEXT_PADDING);
	return end + length;
}

/* Like text_bytes(), for a source that has padding after it. Saves a library call. */
static inline void text_padded_bytes(struct text *text, const char *bytes, size_t length)
{
	char *end = text_room(text, length);
	if (LIKELY(end))
		text->count = put_padded_bytes(end, bytes, length) - text->items;
}

/* Eight hex digits, the first in the lowest byte. */
static inline uint64_t hex_digits_of(uint32_t value)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);
	uint64_t spread = value;
	spread = (spread | spread << 16) & UINT64_C(0x0000ffff0000ffff);
	spread = (spread | spread << 8) & UINT64_C(0x00ff00ff00ff00ff);
	spread = (spread | spread << 4) & ones * 0x0f;
	uint64_t letters = (spread + ones * 6) >> 4 & ones;
	return __builtin_bswap64(spread + ones * '0' + letters * ('a' - '0' - 10));
}

static inline void text_add(struct text *text, const char *string)
{
	text_bytes(text, string, strlen(string));
}

static inline void text_char(struct text *text, char c)
{
	text_bytes(text, &c, 1);
}

/* These append `before`, then the number. */
void text_number(struct text *text, const char *before, uint64_t value);
void text_signed(struct text *text, const char *before, int64_t value);

/* Appends `before`, then a size for people to read, such as "412.3 MiB". */
void text_size(struct text *text, const char *before, uint64_t bytes);

/* Writes an address in hex, for which the padding is room enough, and gives the new end. */
ALWAYS_INLINE char *put_address(char *end, uint64_t address)
{
	unsigned unused_bits = __builtin_clzll(address | 1) & ~3;
	uint64_t digits[] = { hex_digits_of((address << unused_bits) >> 32),
			      hex_digits_of(address << unused_bits) };
	end[0] = '0';
	end[1] = 'x';
	memcpy(end + 2, digits, sizeof(digits));
	return end + 2 + sizeof(digits) - unused_bits / 4;
}

static inline void text_address(struct text *text, const char *before, uint64_t address)
{
	text_add(text, before);
	char *end = text_room(text, 0);
	if (LIKELY(end))
		text->count = put_address(end, address) - text->items;
}

/* For output that is not hot. */
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);

/* Ends a column that began at `start`: pads it to `width` characters, then adds two spaces. */
void text_end_column(struct text *text, size_t start, size_t width);

/* The text as a C string, valid until it next changes; "" after a failure. */
const char *text_string(struct text *text);
