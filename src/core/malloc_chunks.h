/* What the files that read malloc share: its chunks, and the walk along a chain of them. */
#pragma once

#include "core/malloc.h"

/* The low bits of a chunk's size. */
#define CHUNK_PREVIOUS_IN_USE 1
#define CHUNK_IS_MAPPED 2
#define CHUNK_IN_THREAD_ARENA 4
#define CHUNK_FLAGS 7

#define MIN_CHUNK_SIZE 32
#define FAST_BINS 10

struct chain {
	struct range range; /* the chain starts here, and must end by there */
	uint64_t top;       /* the arena's last chunk, which ends the chain if it is met */
	bool is_main;
};

/* 0 unless the core holds the word. A guessed address must not make a mapped file seem needed. */
static inline uint64_t written_word(const struct malloc_map *map, uint64_t address)
{
	struct span span = map->memory->view_written(map->memory, address);
	return span.bytes && span.size >= MALLOC_WORD ? load_u64(span.bytes) : 0;
}

/* Blocks are added in ascending order for as long as they adjoin. */
void add_block(struct malloc_map *map, struct range range, enum block_state state);

/* Adds the chunks of a chain and gives its end. Or adds none, and gives 0 and the damage. */
uint64_t add_chain(struct malloc_map *map, struct chain chain, struct malloc_damage *damage);

/* Whether a chunk of this size may be a thread's cache of freed chunks (tcache). */
bool is_size_of_cache(uint64_t size);

/* Marks the chunks in fast bins and in threads' caches, which look used to their neighbours. */
void mark_listed_chunks(struct malloc_map *map);
