#include "heap/twins.h"

#include "base/string_pool.h"

#define BLOCK_SIZE 4096
#define LONG_ARRAY_SIZE 1024

/* Addresses have 48 bits, of which the lowest three are zero. */
#define ADDRESS_BITS 45
#define ADDRESS_MASK ((UINT64_C(1) << ADDRESS_BITS) - 1)

struct contents {
	uint64_t type; /* the class, and a string's coder */
	struct range bytes;
};

bool twins_begin(struct twins *twins, struct field_reader *fields, uint64_t most)
{
	uint64_t capacity = most + most / 4 + 1;
	*twins = (struct twins){ fields, LARGE_ARRAY(uint64_t, capacity), .capacity = capacity };
	return twins->slots;
}

void twins_free(struct twins *twins)
{
	free(twins->slots);
	id_map_free(&twins->long_arrays);
}

static bool find_contents(struct field_reader *fields, const struct heap_item *object,
			  struct contents *contents)
{
	struct value array = object_value(object);
	contents->type = shape_class(object->shape);
	if (has_field(fields, array, "value")) {
		contents->type |= (uint64_t)field_count(fields, array, "coder") << 32;
		array = field_value(fields, array, "value");
	}
	if (array.kind == VALUE_OBJECT)
		contents->bytes = element_range(fields->reader.graph, &array.object);
	return array.kind == VALUE_OBJECT;
}

/* The core may have a large array in pieces, so one is read in blocks. NULL if it lacks one. */
static const uint8_t *read_block(struct graph_reader *reader, uint64_t address, size_t size,
				 uint8_t buffer[BLOCK_SIZE])
{
	return graph_bytes(reader, address, size)
		       ?: memory_read(reader->graph->memory, address, buffer, size) ? buffer
										    : NULL;
}

static bool hash_contents(struct graph_reader *reader, const struct contents *contents,
			  uint64_t *hash)
{
	uint8_t buffer[BLOCK_SIZE];
	*hash = hash_u64(contents->type);
	for (uint64_t at = contents->bytes.start; at < contents->bytes.end; at += BLOCK_SIZE) {
		size_t size = MIN(BLOCK_SIZE, contents->bytes.end - at);
		const uint8_t *block = read_block(reader, at, size, buffer);
		if (!block)
			return false;
		*hash = hash_u64(*hash ^ hash_bytes(block, size));
	}
	return true;
}

static bool equals_object_at(struct field_reader *fields, const struct contents *own,
			     uint64_t address)
{
	struct heap_item object;
	struct contents other;
	uint64_t length = own->bytes.end - own->bytes.start;
	if (!graph_object(&fields->reader, address, &object) ||
	    !find_contents(fields, &object, &other) || other.type != own->type ||
	    other.bytes.end - other.bytes.start != length)
		return false;
	uint8_t buffers[2][BLOCK_SIZE];
	for (uint64_t at = 0; at < length && other.bytes.start != own->bytes.start;
	     at += BLOCK_SIZE) {
		size_t size = MIN(BLOCK_SIZE, length - at);
		const uint8_t *a =
			read_block(&fields->reader, own->bytes.start + at, size, buffers[0]);
		const uint8_t *b =
			read_block(&fields->reader, other.bytes.start + at, size, buffers[1]);
		if (!a || !b || memcmp(a, b, size) != 0)
			return false;
	}
	return true;
}

enum twin_verdict twins_add(struct twins *twins, const struct heap_item *object)
{
	struct contents contents;
	uint64_t hash, word = object->range.start / HEAP_WORD;
	if (word > ADDRESS_MASK || !find_contents(twins->fields, object, &contents))
		return TWIN_UNREADABLE;
	/* Any number of strings may share a long array, which is to be read only once. */
	bool is_long_string = contents.bytes.end - contents.bytes.start >= LONG_ARRAY_SIZE &&
			      !range_contains(object->range, contents.bytes.start);
	if (is_long_string && id_map_get(&twins->long_arrays, contents.bytes.start) != NO_ID)
		return TWIN_COPY;
	if (!hash_contents(&twins->fields->reader, &contents, &hash))
		return TWIN_UNREADABLE;
	if (is_long_string)
		id_map_put(&twins->long_arrays, contents.bytes.start, 0);
	uint64_t tag = hash & ~ADDRESS_MASK, i = hash % twins->capacity;
	for (; twins->slots[i]; i = i + 1 == twins->capacity ? 0 : i + 1)
		if ((twins->slots[i] & ~ADDRESS_MASK) == tag &&
		    equals_object_at(twins->fields, &contents,
				     (twins->slots[i] & ADDRESS_MASK) * HEAP_WORD))
			return TWIN_COPY;
	twins->slots[i] = tag | word;
	return TWIN_FIRST;
}
