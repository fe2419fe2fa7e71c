#include "core/malloc_chunks.h"

/* A chain that does not end at the top ends in such chunks, which are too small to be real. */
#define FENCE_SIZE 16

void add_block(struct malloc_map *map, struct range range, enum block_state state)
{
	if (range.start >= range.end)
		return;
	struct block_run_record *run =
		map->runs.count ? &map->runs.items[map->runs.count - 1] : NULL;
	if (!run || run->range.end != range.start || !map->blocks_in_run) {
		run = VECTOR_PUSH(&map->runs, { .range = range, .data = map->data.count });
		map->blocks_in_run = 0;
	}
	uint64_t number = range_size(range) / BLOCK_GRANULE << BLOCK_STATE_BITS | state;
	for (; number >= 0x80; number >>= 7)
		VECTOR_PUSH(&map->data, number | 0x80);
	VECTOR_PUSH(&map->data, number);
	map->blocks_in_run = (map->blocks_in_run + 1) % BLOCKS_PER_RUN;
	if (run) {
		run->range.end = range.end;
		run->data_size = map->data.count - run->data;
	}
}

uint8_t *malloc_block_at(const struct malloc_map *map, uint64_t address, struct malloc_block *block)
{
	size_t next = VECTOR_FIRST_ABOVE(&map->runs, range.start, address);
	if (!next || map->data.failed || address >= map->runs.items[next - 1].range.end)
		return NULL;
	const struct block_run_record *run = &map->runs.items[next - 1];
	return (uint8_t *)block_find(run, map->data.items + run->data, address, block);
}

void malloc_map_free(struct malloc_map *map)
{
	vector_free(&map->runs);
	vector_free(&map->data);
	vector_free(&map->damage);
	vector_free(&map->fast_bins);
	vector_free(&map->caches);
}

struct header {
	uint64_t previous_size; /* valid if that chunk is free */
	uint64_t size;
	unsigned flags;
};

/* The run of memory that was read last, which nearly always holds the next header too. */
struct window {
	uint64_t start;
	struct span span;
};

static bool read_header(const struct memory *memory, struct window *window, uint64_t chunk,
			struct header *header)
{
	if (chunk - window->start + MALLOC_HEADER > window->span.size)
		*window = (struct window){ chunk, memory->view_written(memory, chunk) };
	if (!window->span.bytes || window->span.size < MALLOC_HEADER)
		return false;
	const uint8_t *bytes = window->span.bytes + (chunk - window->start);
	uint64_t word = load_u64(bytes + MALLOC_WORD);
	*header = (struct header){ load_u64(bytes), word & ~CHUNK_FLAGS, word & CHUNK_FLAGS };
	return true;
}

/* A heap of a thread's arena ends with an empty header; a part of the main arena with two fences.
 */
static bool ends_chain(const struct malloc_map *map, const struct chain *chain, uint64_t chunk,
		       uint64_t size, uint64_t size_before)
{
	if (!chain->is_main)
		return !size && chunk + FENCE_SIZE == chain->range.end;
	return size == FENCE_SIZE && size_before == FENCE_SIZE &&
	       (chunk + FENCE_SIZE) % map->page_size == 0;
}

static uint64_t fail(struct malloc_damage *damage, const char *reason, uint64_t chunk)
{
	damage->reason = reason;
	damage->place = chunk + MALLOC_WORD;
	return 0;
}

static uint64_t walk_chain(struct malloc_map *map, const struct chain *chain,
			   struct malloc_damage *damage)
{
	static const char missing[] = "the core lacks the chunk header";
	static const char invalid[] = "the chain of chunks breaks at the header";
	unsigned wrong_flags = CHUNK_IS_MAPPED | (chain->is_main ? CHUNK_IN_THREAD_ARENA : 0);
	struct window window = { 0 };
	struct header header, next;
	uint64_t chunk = chain->range.start, size_before = 0;
	if (!read_header(map->memory, &window, chunk, &header))
		return fail(damage, missing, chunk);
	for (;; size_before = header.size, chunk += header.size, header = next) {
		uint64_t room = chain->range.end - chunk, size = header.size;
		if (header.flags & wrong_flags || size % BLOCK_GRANULE || size > room)
			return fail(damage, invalid, chunk);
		struct range range = { chunk, chunk + size };
		if (chunk == chain->top) {
			add_block(map, range, BLOCK_TOP);
			return size && (chain->is_main || size == room)
				       ? range.end
				       : fail(damage, invalid, chunk);
		}
		if (ends_chain(map, chain, chunk, size, size_before)) {
			add_block(map, (struct range){ chunk, chunk + FENCE_SIZE }, BLOCK_OVERHEAD);
			return chunk + FENCE_SIZE;
		}
		if (!size || size == room)
			return fail(damage, invalid, chunk);
		if (!read_header(map->memory, &window, range.end, &next))
			return fail(damage, missing, range.end);
		bool is_free = !(next.flags & CHUNK_PREVIOUS_IN_USE);
		if (is_free && next.previous_size != size)
			return fail(damage, invalid, range.end);
		add_block(map, range,
			  is_free                 ? BLOCK_FREED
			  : size < MIN_CHUNK_SIZE ? BLOCK_OVERHEAD
						  : BLOCK_USED);
		if (!is_free && is_size_of_cache(size))
			VECTOR_PUSH(&map->caches, chunk);
	}
}

uint64_t add_chain(struct malloc_map *map, struct chain chain, struct malloc_damage *damage)
{
	size_t runs = map->runs.count, data = map->data.count, caches = map->caches.count;
	*damage = (struct malloc_damage){ .range = chain.range };
	map->blocks_in_run = 0;
	uint64_t end = walk_chain(map, &chain, damage);
	if (!end) {
		map->runs.count = runs;
		map->data.count = data;
		map->caches.count = caches;
		map->blocks_in_run = 0;
	}
	return end;
}
