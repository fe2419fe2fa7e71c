/*
 * Turns a heap walk into chunks. One builder serves one thread; its hot path is inline because it
 * runs once per object. Chunks are cut at multiples of CHUNK_SPAN, so an unchanged part of the
 * heap gives the same chunks each time.
 */
#pragma once

#include "model/chunk.h"
#include "model/records.h"

/* Takes a finished chunk, whose `data` offset is unset. The bytes last only for the call. */
typedef void chunk_sink(void *context, struct chunk_record chunk, const void *data);

#define RECENT_SHAPE_BITS 10
#define NO_SHAPE UINT64_MAX

struct recent_shape {
	uint64_t shape; /* or NO_SHAPE */
	uint16_t id;    /* in the palette */
};

struct chunk_builder {
	chunk_sink *sink;
	void *context;
	string_id space;
	uint64_t start;
	uint64_t end;
	uint64_t cut; /* an item that starts here or later opens a new chunk */
	uint32_t item_count;
	uint32_t palette_count;
	uint32_t forwarding_count;
	struct id_map palette_ids;
	struct recent_shape recent[1 << RECENT_SHAPE_BITS]; /* a cache of palette_ids */
	uint64_t bitmap[CHUNK_SLOTS / 64];
	uint16_t ids[CHUNK_SLOTS + 1];
	struct palette_entry palette[CHUNK_SLOTS];
	uint64_t forwardings[CHUNK_SLOTS];
	VECTOR(uint8_t) encoded;
};

struct chunk_builder *chunk_builder_new(chunk_sink *sink, void *context);

/* Emits what is pending and releases the builder. False if an allocation failed on the way. */
bool chunk_builder_finish(struct chunk_builder *builder);

/* Emits what is pending; the next item starts at this word-aligned address. */
void chunk_builder_seek(struct chunk_builder *builder, uint64_t address, string_id space);

static inline struct recent_shape *chunk_builder_recent(struct chunk_builder *builder,
							uint64_t shape)
{
	return &builder->recent[shape * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_SHAPE_BITS)];
}

/* Gives the shape its place among the recent ones. */
void chunk_builder_recall(struct chunk_builder *builder, uint64_t shape);

/* Records an item that starts before the cut. The caller advances `item_count` and `end`. */
static inline void chunk_builder_put(struct chunk_builder *builder, uint32_t number,
				     uint64_t address, uint64_t shape, uint64_t size)
{
	struct recent_shape *recent = chunk_builder_recent(builder, shape);
	if (UNLIKELY(recent->shape != shape))
		chunk_builder_recall(builder, shape);
	uint64_t slot = (address - builder->start) / HEAP_WORD;
	builder->bitmap[slot / 64] |= UINT64_C(1) << slot % 64;
	builder->ids[number] = recent->id;
	builder->palette[recent->id].count++;
	builder->palette[recent->id].words += size / HEAP_WORD;
}

/* Appends an item after the last one. Its size is whole words, at most MAX_ITEM_SIZE. */
static inline void chunk_builder_add(struct chunk_builder *builder, uint64_t shape, uint64_t size)
{
	if (UNLIKELY(builder->end >= builder->cut))
		chunk_builder_seek(builder, builder->end, builder->space);
	chunk_builder_put(builder, builder->item_count++, builder->end, shape, size);
	builder->end += size;
}

/* Appends a gap of any length, up to this address. */
void chunk_builder_gap(struct chunk_builder *builder, enum item_kind kind, uint32_t detail,
		       uint64_t end);

/* Says where the item just added went. */
void chunk_builder_forward(struct chunk_builder *builder, uint64_t forwardee);
