#include "model/chunk_builder.h"

struct chunk_builder *chunk_builder_new(chunk_sink *sink, void *context)
{
	struct chunk_builder *builder = calloc(1, sizeof(*builder));
	if (builder) {
		builder->sink = sink;
		builder->context = context;
		for (size_t i = 0; i < COUNT_OF(builder->recent); i++)
			builder->recent[i].shape = NO_SHAPE;
	}
	return builder;
}

void chunk_builder_recall(struct chunk_builder *builder, uint64_t shape)
{
	uint32_t id = id_map_get(&builder->palette_ids, shape);
	if (id == NO_ID) {
		id = builder->palette_count++;
		builder->palette[id] = (struct palette_entry){ .shape = shape };
		id_map_put(&builder->palette_ids, shape, id);
	}
	*chunk_builder_recent(builder, shape) = (struct recent_shape){ shape, id };
}

/* Takes the ids in pairs, since two always fit beside the bits that are pending. */
static void pack_ids(struct chunk_builder *builder, uint8_t *out)
{
	unsigned id_bits = chunk_id_bits(builder->palette_count);
	uint64_t pending = 0;
	unsigned pending_bits = 0;
	builder->ids[builder->item_count] = 0;
	for (uint32_t i = 0, count = id_bits ? builder->item_count : 0; i < count; i += 2) {
		uint64_t pair = builder->ids[i] | (uint64_t)builder->ids[i + 1] << id_bits;
		pending |= pair << pending_bits;
		pending_bits += 2 * id_bits;
		if (pending_bits >= 32) {
			out = mempcpy(out, &pending, 4);
			pending >>= 32;
			pending_bits -= 32;
		}
	}
	mempcpy(out, &pending, (pending_bits + 7) / 8);
}

static void emit(struct chunk_builder *builder, struct chunk_header header)
{
	size_t size = chunk_data_size(header);
	builder->encoded.count = 0;
	uint8_t *out = VECTOR_APPEND(&builder->encoded, NULL, size);
	if (!out)
		return;
	out = mempcpy(out, &header, sizeof(header));
	out = mempcpy(out, builder->palette, header.palette_count * sizeof(*builder->palette));
	out = mempcpy(out, builder->bitmap, header.bitmap_words * sizeof(*builder->bitmap));
	out = mempcpy(out, builder->forwardings, header.forwarding_count * sizeof(uint64_t));
	uint16_t rank = 0;
	for (size_t word = 0; word < header.bitmap_words; word++) {
		out = mempcpy(out, &rank, sizeof(rank));
		rank += __builtin_popcountll(builder->bitmap[word]);
	}
	pack_ids(builder, out);
	struct chunk_record chunk = { builder->start, builder->end, 0, size, builder->space };
	builder->sink(builder->context, chunk, builder->encoded.items);
}

static uint16_t used_bitmap_words(const struct chunk_builder *builder)
{
	uint16_t words = COUNT_OF(builder->bitmap);
	while (!builder->bitmap[words - 1])
		words--;
	return words;
}

void chunk_builder_seek(struct chunk_builder *builder, uint64_t address, string_id space)
{
	if (builder->item_count) {
		struct chunk_header header = {
			.item_count = builder->item_count,
			.palette_count = builder->palette_count,
			.bitmap_words = used_bitmap_words(builder),
			.forwarding_count = builder->forwarding_count,
		};
		emit(builder, header);
		memset(builder->bitmap, 0, header.bitmap_words * sizeof(*builder->bitmap));
		for (uint32_t id = 0; id < builder->palette_count; id++)
			chunk_builder_recent(builder, builder->palette[id].shape)->shape = NO_SHAPE;
		id_map_clear(&builder->palette_ids);
	}
	builder->item_count = builder->palette_count = builder->forwarding_count = 0;
	builder->start = builder->end = address;
	builder->cut = align_up(address + 1, CHUNK_SPAN);
	builder->space = space;
}

void chunk_builder_gap(struct chunk_builder *builder, enum item_kind kind, uint32_t detail,
		       uint64_t end)
{
	while (builder->end < end)
		chunk_builder_add(builder, shape_of(kind, NO_ID, detail),
				  align_up(MIN(end - builder->end, MAX_ITEM_SIZE), HEAP_WORD));
}

void chunk_builder_forward(struct chunk_builder *builder, uint64_t forwardee)
{
	if (!(forwardee >> FORWARDING_ADDRESS_BITS))
		builder->forwardings[builder->forwarding_count++] =
			(uint64_t)(builder->item_count - 1) << FORWARDING_ADDRESS_BITS | forwardee;
}

bool chunk_builder_finish(struct chunk_builder *builder)
{
	chunk_builder_seek(builder, 0, 0);
	bool complete = !builder->encoded.failed && !builder->palette_ids.failed;
	vector_free(&builder->encoded);
	id_map_free(&builder->palette_ids);
	free(builder);
	return complete;
}
