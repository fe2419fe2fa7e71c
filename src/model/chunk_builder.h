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

#define RECENT_SHAPES 1024

struct chunk_builder {
	chunk_sink *sink;
	void *context;
	string_id space;
	uint64_t start;
	uint64_t end;
	uint64_t cut; /* an item that starts here or later opens a new chunk */
	uint64_t last_start;
	uint32_t item_count;
	uint32_t palette_count;
	uint32_t forwarding_count;
	struct id_map palette_ids;
	uint16_t recent[RECENT_SHAPES]; /* guesses at a shape's palette id */
	uint64_t bitmap[CHUNK_SLOTS / 64];
	uint16_t ids[CHUNK_SLOTS];
	struct palette_entry palette[CHUNK_SLOTS];
	uint64_t forwardings[CHUNK_SLOTS];
	VECTOR(uint8_t) encoded;
};

struct chunk_builder *chunk_builder_new(chunk_sink *sink, void *context);

/* Emits what is pending and releases the builder. False if an allocation failed on the way. */
bool chunk_builder_finish(struct chunk_builder *builder);

/* Emits what is pending; the next item starts at this word-aligned address. */
void chunk_builder_seek(struct chunk_builder *builder, uint64_t address, string_id space);

uint32_t chunk_builder_palette_id(struct chunk_builder *builder, uint64_t shape);

static inline uint16_t *chunk_builder_recent(struct chunk_builder *builder, uint64_t shape)
{
	return &builder->recent[(shape + (shape >> 32) * 131) % RECENT_SHAPES];
}

/* Appends an item after the last one. Its size is whole words, at most MAX_ITEM_SIZE. */
static inline void chunk_builder_add(struct chunk_builder *builder, uint64_t shape, uint64_t size)
{
	uint64_t address = builder->end;
	if (UNLIKELY(address >= builder->cut))
		chunk_builder_seek(builder, address, builder->space);
	uint32_t id = *chunk_builder_recent(builder, shape);
	if (UNLIKELY(id >= builder->palette_count || builder->palette[id].shape != shape))
		id = chunk_builder_palette_id(builder, shape);
	uint64_t slot = (address - builder->start) / HEAP_WORD;
	builder->bitmap[slot / 64] |= UINT64_C(1) << slot % 64;
	builder->ids[builder->item_count++] = (uint16_t)id;
	builder->palette[id].count++;
	builder->palette[id].words += size / HEAP_WORD;
	builder->last_start = address;
	builder->end = address + size;
}

/* Appends a gap of any length, up to this address. */
void chunk_builder_gap(struct chunk_builder *builder, enum item_kind kind, uint32_t detail,
		       uint64_t end);

/* Says where the item just added went. */
void chunk_builder_forward(struct chunk_builder *builder, uint64_t forwardee);
