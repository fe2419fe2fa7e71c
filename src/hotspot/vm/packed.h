/* Streams of UNSIGNED5 integers, in which HotSpot packs fields, lines and scopes. */
#pragma once

#include "base/cursor.h"
#include "base/memory.h"

/* Six bits per byte; a byte below 192, or the fifth, is the last. */
static inline uint32_t cursor_unsigned5(struct cursor *cursor, unsigned bias)
{
	uint32_t value = 0;
	for (unsigned i = 0; i < 5; i++) {
		uint32_t byte = cursor_u8(cursor);
		cursor->failed |= byte < bias;
		value += (byte - bias) << (6 * i);
		if (byte < 192)
			break;
	}
	return value;
}

/* Signed values are zigzag coded. */
static inline int32_t cursor_signed5(struct cursor *cursor, unsigned bias)
{
	uint32_t value = cursor_unsigned5(cursor, bias);
	return (int32_t)((value >> 1) ^ -(value & 1));
}

/* A cursor from an address of the target to the end of its run of memory. */
static inline struct cursor cursor_at(const struct memory *memory, uint64_t address)
{
	struct span span = memory_view(memory, address);
	return (struct cursor){ span.bytes, span.size, !span.bytes };
}

/*
 * A cursor over target memory. Bytes that straddle two runs are copied into `*copy`, which the
 * caller frees.
 */
struct cursor cursor_over(const struct memory *memory, uint64_t address, uint64_t size,
			  uint8_t **copy);
