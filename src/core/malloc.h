/*
 * Reads glibc's malloc, from 2.17 on, without symbols. Its structures are found by their patterns,
 * and a chain of chunks is believed only if it ends exactly where the arena says.
 */
#pragma once

#include "core/core.h"
#include "model/blocks.h"
#include "model/ledger.h"

/* A part of an arena whose chunks are not known. */
struct malloc_damage {
	struct range range;
	const char *reason;
	uint64_t place; /* what the reason is about, or 0 */
};

/* The arena that grows by brk(), and by mappings once that has failed. */
struct main_arena {
	uint64_t top;
	uint64_t unread_bytes; /* of its memory, which is still to be sought */
};

struct malloc_map {
	const struct memory *memory;
	uint64_t page_size;
	const char *unread_reason;   /* why no arena was found, or NULL */
	const char *other_allocator; /* the name of one that is loaded, or NULL */
	const char *doubt;           /* why the totals are not exact, or NULL */

	VECTOR(struct block_run_record) runs;
	VECTOR(uint8_t) data;
	unsigned blocks_in_run;
	VECTOR(struct malloc_damage) damage;

	struct main_arena main;
	uint64_t mapped_bytes;      /* of the chunks with mappings of their own, as malloc counts */
	VECTOR(uint64_t) fast_bins; /* where each arena has their heads */
	VECTOR(uint64_t) caches;    /* the chunks that have the size of a thread's cache */
};

/* Fills a zeroed map with the arenas. It touches no model, so it can run beside other work. */
void malloc_read_arenas(const struct core *core, struct malloc_map *map);

/* Adds what malloc keeps no list of, which is sought in the memory that nothing has claimed. */
void malloc_read_rest(struct malloc_map *map, const struct ledger *ledger);

/* The block at an address, once the map is complete. Gives the byte with its state, or NULL. */
uint8_t *malloc_block_at(const struct malloc_map *map, uint64_t address,
			 struct malloc_block *block);

void malloc_map_free(struct malloc_map *map);
