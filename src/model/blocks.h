/*
 * The memory that malloc manages, as blocks: its chunks, and the parts of an arena around them.
 * A run holds a few adjacent blocks, each as one number in LEB128: its size in granules, above its
 * state. Most blocks so take one or two bytes.
 */
#pragma once

#include "base/cursor.h"
#include "model/records.h"

#define BLOCK_GRANULE UINT64_C(16)
#define BLOCK_STATE_BITS 3
#define BLOCKS_PER_RUN 64

/* A chunk starts with two words, of which the first is still lent to the chunk before it. */
#define MALLOC_WORD UINT64_C(8)
#define MALLOC_HEADER (2 * MALLOC_WORD)

enum block_state {
	BLOCK_USED,
	BLOCK_MAPPED,   /* in use, in a mapping of its own */
	BLOCK_DOUBTFUL, /* in use, unless it is in a thread's cache whose list is damaged */
	BLOCK_FREED,
	BLOCK_CACHED,   /* freed into a thread's cache */
	BLOCK_TOP,      /* the free end of an arena */
	BLOCK_OVERHEAD, /* an arena's own records */
	BLOCK_RESERVE,  /* where an arena may grow */
};

struct malloc_block {
	struct range range;
	enum block_state state;
};

static inline bool block_is_used(const struct malloc_block *block)
{
	return block->state <= BLOCK_DOUBTFUL;
}

/* Whether a chunk extends over the word after its block. A mapping that it fills has none. */
static inline bool block_borrows_word(const struct malloc_block *block)
{
	return block->state == BLOCK_MAPPED ? block->range.end % (4 * KIB)
					    : block->state < BLOCK_TOP;
}

/* What malloc_usable_size() gives for a chunk. */
static inline uint64_t block_usable_size(const struct malloc_block *block)
{
	uint64_t size = range_size(block->range);
	return size - (block_borrows_word(block) ? MALLOC_WORD : MALLOC_HEADER);
}

/* Steps through a run's untrusted data. `block` starts as the empty range at the run's start. */
static inline bool block_next(struct cursor *data, struct malloc_block *block)
{
	uint64_t number = 0;
	for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 56; shift += 7) {
		byte = cursor_u8(data);
		number |= (uint64_t)(byte & 0x7f) << shift;
	}
	block->state = number % (1 << BLOCK_STATE_BITS);
	block->range.start = block->range.end;
	block->range.end += (number >> BLOCK_STATE_BITS) * BLOCK_GRANULE;
	return !data->failed && block->range.start < block->range.end;
}

/* Finds the block at an address in a run. Gives the byte that holds its state, or NULL. */
static inline const uint8_t *block_find(const struct block_run_record *run, const uint8_t *bytes,
					uint64_t address, struct malloc_block *block)
{
	struct cursor data = { .pos = bytes, .left = run->data_size };
	block->range = (struct range){ run->range.start, run->range.start };
	for (const uint8_t *place = data.pos; block_next(&data, block); place = data.pos)
		if (range_contains(block->range, address))
			return place;
	return NULL;
}
