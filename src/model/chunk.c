#include "model/chunk.h"

size_t chunk_data_size(struct chunk_header header)
{
	/* An id is read with one 32-bit load, which must stay inside the data. */
	size_t id_bytes = (size_t)header.item_count * chunk_id_bits(header.palette_count) / 8 + 4;
	return align_up(sizeof(header) + header.palette_count * sizeof(struct palette_entry) +
				header.bitmap_words * (sizeof(uint64_t) + sizeof(uint16_t)) +
				header.forwarding_count * sizeof(uint64_t) + id_bytes,
			8);
}

bool chunk_parse(struct chunk *chunk, struct range range, const void *data, size_t size)
{
	if (size < sizeof(chunk->header))
		return false;
	const struct chunk_header *header = data;
	if (chunk_data_size(*header) != size || !header->bitmap_words)
		return false;
	chunk->range = range;
	chunk->header = *header;
	chunk->id_bits = chunk_id_bits(header->palette_count);
	chunk->palette = (const struct palette_entry *)(header + 1);
	chunk->bitmap = (const uint64_t *)(chunk->palette + header->palette_count);
	chunk->forwardings = chunk->bitmap + header->bitmap_words;
	chunk->ranks = (const uint16_t *)(chunk->forwardings + header->forwarding_count);
	chunk->ids = (const uint8_t *)(chunk->ranks + header->bitmap_words);
	return true;
}

/* Ranks lead to the bitmap word of an item in a few steps, however long the items before it. */
uint64_t chunk_item_start(const struct chunk *chunk, uint32_t number)
{
	if (number >= chunk->header.item_count)
		return chunk->range.end;
	size_t next = FIRST_INDEX_WHERE(i, chunk->header.bitmap_words, chunk->ranks[i] > number);
	size_t word = next ? next - 1 : 0;
	uint64_t starts = chunk->bitmap[word];
	for (uint32_t skipped = chunk->ranks[word]; starts && skipped < number; skipped++)
		starts &= starts - 1;
	return starts ? chunk->range.start + (word * 64 + __builtin_ctzll(starts)) * HEAP_WORD
		      : chunk->range.end;
}

struct range chunk_item_range(const struct chunk *chunk, uint32_t number)
{
	return (struct range){ chunk_item_start(chunk, number),
			       chunk_item_start(chunk, number + 1) };
}

bool chunk_next(const struct chunk *chunk, struct heap_item *item)
{
	uint64_t address = MAX(item->range.end, chunk->range.start);
	return address < chunk->range.end && chunk_find(chunk, address, item);
}

uint64_t chunk_forwardee(const struct chunk *chunk, const struct heap_item *item)
{
	size_t count = chunk->header.forwarding_count;
	size_t found = FIRST_INDEX_WHERE(
		i, count, chunk->forwardings[i] >> FORWARDING_ADDRESS_BITS >= item->number);
	if (found == count || chunk->forwardings[found] >> FORWARDING_ADDRESS_BITS != item->number)
		return 0;
	return chunk->forwardings[found] & ((UINT64_C(1) << FORWARDING_ADDRESS_BITS) - 1);
}
