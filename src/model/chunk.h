/*
 * The data of a heap chunk: which object or gap lies at each address of a run of the heap.
 *
 * Items (objects and gaps) tile the chunk, so an item ends where the next one starts. They start
 * within CHUNK_SPAN bytes of the chunk's start; the last may reach any distance. A bitmap marks
 * the starts, ranks turn a start into an item number, and each item has a packed index into the
 * chunk's palette of shapes. formats/index.md gives the layout.
 */
#pragma once

#include "base/id_map.h"
#include "base/numbers.h"
#include "base/vector.h"

#define HEAP_WORD UINT64_C(8)
#define CHUNK_SPAN (256 * KIB)
#define CHUNK_SLOTS (CHUNK_SPAN / HEAP_WORD)

/* Keeps a shape's total of words within 32 bits. Longer gaps are added in pieces. */
#define MAX_ITEM_SIZE (24 * GIB)

/* What `class_id` and the detail mean follows each kind. */
enum item_kind {
	ITEM_OBJECT,    /* class; arrays: the bytes of padding after the last element */
	ITEM_MIRROR,    /* java.lang.Class; 1 + the class that it mirrors, 0 for a primitive */
	ITEM_DOUBTFUL,  /* as ITEM_OBJECT, but it may be stale bytes; not counted */
	ITEM_FORWARDED, /* class; the old copy of an object */
	ITEM_FILLER,
	ITEM_TLAB, /* detail: thread */
	ITEM_FREE,
	ITEM_DEAD,     /* garbage that the collector skips */
	ITEM_UNPARSED, /* detail: enum unparsed_cause */
};

enum unparsed_cause {
	UNPARSED_NO_HEADER,
	UNPARSED_MISSING,
	UNPARSED_IN_COLLECTION,
	UNPARSED_ALLOCATING,
};

#define SHAPE_DETAIL_BITS 24
#define MIRROR_OF_UNKNOWN_CLASS ((1U << SHAPE_DETAIL_BITS) - 1)

/* A shape is what items of one palette entry share: class id, then detail, then kind. */
static inline uint64_t shape_of(enum item_kind kind, uint32_t class_id, uint32_t detail)
{
	return (uint64_t)kind << (32 + SHAPE_DETAIL_BITS) | (uint64_t)detail << 32 | class_id;
}

static inline enum item_kind shape_kind(uint64_t shape)
{
	return (enum item_kind)(shape >> (32 + SHAPE_DETAIL_BITS));
}

static inline uint32_t shape_class(uint64_t shape)
{
	return (uint32_t)shape;
}

static inline uint32_t shape_detail(uint64_t shape)
{
	return (shape >> 32) & ((1U << SHAPE_DETAIL_BITS) - 1);
}

static inline bool shape_is_object(uint64_t shape)
{
	return shape_kind(shape) <= ITEM_MIRROR;
}

struct palette_entry {
	uint64_t shape;
	uint32_t count;
	uint32_t words;
};

struct chunk_header {
	uint16_t item_count;
	uint16_t palette_count;
	uint16_t bitmap_words;
	uint16_t forwarding_count;
};

/* A forwarding is the item's number, then where the object went. */
#define FORWARDING_ADDRESS_BITS 48

/* A parsed view of a chunk's data. */
struct chunk {
	struct range range;
	struct chunk_header header;
	unsigned id_bits;
	const struct palette_entry *palette;
	const uint64_t *bitmap;
	const uint64_t *forwardings;
	const uint16_t *ranks; /* the starts before each bitmap word */
	const uint8_t *ids;
};

struct heap_item {
	struct range range;
	uint64_t shape;
	uint32_t number; /* within its chunk */
};

static inline unsigned chunk_id_bits(unsigned palette_count)
{
	return palette_count > 1 ? 32 - __builtin_clz(palette_count - 1) : 0;
}

/* The size of the data that has this header; a multiple of 8. */
size_t chunk_data_size(struct chunk_header header);

/* The data is 8-byte aligned and untrusted. False if its sizes do not add up. */
bool chunk_parse(struct chunk *chunk, struct range range, const void *data, size_t size);

/* The items that start at or before a slot of the bitmap. */
static inline uint32_t chunk_items_through(const struct chunk *chunk, uint64_t slot)
{
	return chunk->ranks[slot / 64] +
	       __builtin_popcountll(chunk->bitmap[slot / 64] << (63 - slot % 64));
}

/*
 * These start the loads of chunk_find() early. Call the second a while after the first, since it
 * reads the bitmap that the first fetches.
 * Unless they are inlined early, GCC finds that they have no effect and drops their calls.
 */

ALWAYS_INLINE void chunk_prefetch_bitmap(const struct chunk *chunk, uint64_t address)
{
	uint64_t word = (address - chunk->range.start) / HEAP_WORD / 64;
	if (word < chunk->header.bitmap_words) {
		__builtin_prefetch(&chunk->bitmap[word]);
		__builtin_prefetch(&chunk->ranks[word]);
	}
}

ALWAYS_INLINE void chunk_prefetch_shape(const struct chunk *chunk, uint64_t address)
{
	uint64_t slot = (address - chunk->range.start) / HEAP_WORD;
	if (slot / 64 < chunk->header.bitmap_words) {
		__builtin_prefetch(
			&chunk->ids[chunk_items_through(chunk, slot) * chunk->id_bits / 8]);
		for (size_t entry = 0; entry < 12; entry += 4)
			__builtin_prefetch(&chunk->palette[entry]);
	}
}

uint64_t chunk_item_start(const struct chunk *chunk, uint32_t number);

/* The extent of an item that is too long for chunk_find() to see its ends. */
struct range chunk_item_range(const struct chunk *chunk, uint32_t number);

/* Finds the item at an address inside the chunk. False if the data is inconsistent. */
static inline bool chunk_find(const struct chunk *chunk, uint64_t address, struct heap_item *item)
{
	uint64_t slot = MIN((address - chunk->range.start) / HEAP_WORD,
			    chunk->header.bitmap_words * UINT64_C(64) - 1);
	uint32_t number = chunk_items_through(chunk, slot) - 1;
	if (UNLIKELY(number >= chunk->header.item_count))
		return false;
	uint32_t bit = number * chunk->id_bits;
	uint32_t id = (load_u32(chunk->ids + bit / 8) >> bit % 8) & ((1U << chunk->id_bits) - 1);
	if (UNLIKELY(id >= chunk->header.palette_count))
		return false;
	item->number = number;
	item->shape = chunk->palette[id].shape;

	/*
	 * The bits on each side of the slot, whichever words they are in. These loads may stray
	 * into the data around the bitmap, but only beyond the first or the last start.
	 */
	const uint8_t *byte = (const uint8_t *)chunk->bitmap + slot / 8;
	uint64_t before = load_u64(byte - 7) << (7 - slot % 8);
	uint64_t after = load_u64(byte) >> slot % 8 >> 1;
	if (LIKELY(before && after && number + 1 < chunk->header.item_count))
		item->range = (struct range){
			chunk->range.start + (slot - __builtin_clzll(before)) * HEAP_WORD,
			chunk->range.start + (slot + 1 + __builtin_ctzll(after)) * HEAP_WORD
		};
	else
		item->range = chunk_item_range(chunk, number);
	return range_contains(item->range, address);
}

/* Steps through the items; start with a zeroed item. False after the last. */
bool chunk_next(const struct chunk *chunk, struct heap_item *item);

/* Where a forwarded object went, or 0. */
uint64_t chunk_forwardee(const struct chunk *chunk, const struct heap_item *item);
