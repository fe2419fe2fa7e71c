/*
 * A small chunk that is freed goes on a list, of its thread (the tcache) or of its arena (a fast
 * bin), and its neighbours go on seeing it as used. Only those lists tell that it is free.
 */
#include "core/malloc_chunks.h"

#define SMALL_CACHE_BINS 64
#define MAX_CACHE_BINS 76

/* A thread's cache is a chunk with a count for each size, and then a list for each. */
static const struct cache_layout {
	uint64_t chunk_size;
	unsigned bins;
	unsigned count_size;
	bool counts_room; /* it counts how many more chunks fit */
} cache_layouts[] = {
	{ 0x250, SMALL_CACHE_BINS, 1, false }, /* from 2.26 */
	{ 0x290, SMALL_CACHE_BINS, 2, false }, /* from 2.30 */
	{ 0x300, MAX_CACHE_BINS, 2, true },    /* from 2.42 */
};

/* A bit for each small size of which a list is damaged. */
typedef uint64_t size_set;

struct list {
	uint64_t head;
	uint64_t size;   /* of its chunks, or 0 if that varies */
	uint64_t offset; /* of what a link points to, within the chunk */
};

static const struct cache_layout *layout_of_cache(uint64_t size)
{
	for (size_t i = 0; i < COUNT_OF(cache_layouts); i++)
		if (cache_layouts[i].chunk_size == size)
			return &cache_layouts[i];
	return NULL;
}

bool is_size_of_cache(uint64_t size)
{
	return layout_of_cache(size);
}

static uint64_t size_of_bin(size_t bin)
{
	return MIN_CHUNK_SIZE + bin * BLOCK_GRANULE;
}

static void set_state(uint8_t *place, enum block_state state)
{
	*place = *place >> BLOCK_STATE_BITS << BLOCK_STATE_BITS | state;
}

/* The state of the chunk that a link names, if it seems used and suits the list; else NULL. */
static uint8_t *linked_chunk(const struct malloc_map *map, const struct list *list, uint64_t link)
{
	struct malloc_block block;
	uint8_t *place = malloc_block_at(map, link - list->offset, &block);
	return place && block.state == BLOCK_USED && block.range.start == link - list->offset &&
			       (!list->size || range_size(block.range) == list->size)
		       ? place
		       : NULL;
}

/* From 2.32 a link is mixed with its own address, and is then neither null nor a chunk's. */
static uint64_t next_link(const struct malloc_map *map, const struct list *list, uint64_t link)
{
	uint64_t slot = link - list->offset + MALLOC_HEADER;
	uint64_t stored = memory_u64(map->memory, slot);
	return !stored || linked_chunk(map, list, stored) ? stored : stored ^ slot >> 12;
}

/* Gives the chunks of a list a state. False if it is damaged, which a cycle also is by then. */
static bool mark_list(struct malloc_map *map, const struct list *list, enum block_state state)
{
	uint64_t link = list->head;
	for (uint8_t *place; link && (place = linked_chunk(map, list, link));) {
		set_state(place, state);
		link = next_link(map, list, link);
	}
	return !link;
}

static bool has_length(const struct malloc_map *map, const struct list *list, uint64_t length,
		       uint64_t *steps)
{
	uint64_t link = list->head;
	for (; length && link && linked_chunk(map, list, link); length--, ++*steps)
		link = next_link(map, list, link);
	return !length && !link;
}

struct cache {
	struct list lists[MAX_CACHE_BINS];
	uint64_t lengths[MAX_CACHE_BINS];
};

static void read_cache(const struct malloc_map *map, uint64_t chunk,
		       const struct cache_layout *layout, struct cache *cache)
{
	uint64_t counts = chunk + MALLOC_HEADER;
	uint64_t heads = counts + (uint64_t)layout->bins * layout->count_size, capacity = 0;
	for (size_t bin = 0; bin < layout->bins; bin++) {
		cache->lists[bin] =
			(struct list){ memory_u64(map->memory, heads + bin * MALLOC_WORD),
				       bin < SMALL_CACHE_BINS ? size_of_bin(bin) : 0,
				       MALLOC_HEADER };
		cache->lengths[bin] = memory_unsigned(
			map->memory, counts + bin * layout->count_size, layout->count_size);
		capacity = MAX(capacity, cache->lengths[bin]);
	}
	for (size_t bin = 0; layout->counts_room && bin < layout->bins; bin++)
		cache->lengths[bin] = capacity - cache->lengths[bin];
}

/*
 * A chunk is a cache if its lists start with chunks of their sizes and have the lengths that it
 * counts. A few may be otherwise, since a thread may be changing one or have written over it.
 */
static bool is_cache(const struct malloc_map *map, const struct cache *cache, size_t bins,
		     uint64_t *steps)
{
	size_t sound = 0, unsound = 0;
	for (size_t bin = 0; bin < bins && unsound <= sound + 1; bin++) {
		const struct list *list = &cache->lists[bin];
		if (!list->head)
			continue;
		if (has_length(map, list, cache->lengths[bin], steps))
			sound++;
		else
			unsound++;
	}
	return sound && sound >= unsound;
}

static size_set mark_caches(struct malloc_map *map)
{
	size_set damaged = 0;
	uint64_t steps = 0;
	VECTOR_FOR_EACH(chunk, &map->caches) {
		/* Real lists hold each chunk once, so more steps than this mean many cycles. */
		if (steps > 2 * map->data.count + MIB)
			return UINT64_MAX;
		struct cache cache;
		const struct cache_layout *layout = layout_of_cache(
			memory_u64(map->memory, *chunk + MALLOC_WORD) & ~CHUNK_FLAGS);
		read_cache(map, *chunk, layout, &cache);
		if (!is_cache(map, &cache, layout->bins, &steps))
			continue;
		for (size_t bin = 0; bin < layout->bins; bin++)
			if (!mark_list(map, &cache.lists[bin], BLOCK_CACHED) &&
			    bin < SMALL_CACHE_BINS)
				damaged |= UINT64_C(1) << bin;
	}
	return damaged;
}

static size_set mark_fast_bins(struct malloc_map *map)
{
	size_set damaged = 0;
	VECTOR_FOR_EACH(heads, &map->fast_bins) {
		for (size_t bin = 0; bin < FAST_BINS; bin++) {
			struct list list = { memory_u64(map->memory, *heads + bin * MALLOC_WORD),
					     size_of_bin(bin), 0 };
			if (!mark_list(map, &list, BLOCK_FREED))
				damaged |= UINT64_C(1) << bin;
		}
	}
	return damaged;
}

/* The rest of a damaged list may be any chunks of its size. */
static void doubt_sizes(struct malloc_map *map, size_set sizes)
{
	VECTOR_FOR_EACH(run, &map->runs) {
		struct cursor data = { .pos = map->data.items + run->data, .left = run->data_size };
		struct malloc_block block = { .range.end = run->range.start };
		for (size_t left = data.left; block_next(&data, &block); left = data.left) {
			uint64_t bin = (range_size(block.range) - MIN_CHUNK_SIZE) / BLOCK_GRANULE;
			if (block.state == BLOCK_USED && bin < SMALL_CACHE_BINS && sizes >> bin & 1)
				set_state(&map->data.items[run->data + run->data_size - left],
					  BLOCK_DOUBTFUL);
		}
	}
}

void mark_listed_chunks(struct malloc_map *map)
{
	if (map->data.failed || !map->data.items)
		return;
	size_set damaged = mark_fast_bins(map) | mark_caches(map);
	if (!damaged)
		return;
	doubt_sizes(map, damaged);
	map->doubt = map->doubt ?: "a list of freed chunks is damaged, so some may count as used";
}
