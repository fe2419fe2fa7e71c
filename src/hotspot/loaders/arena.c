#include "hotspot/loaders/arena.h"

#include "base/cleanup.h"

/* How many words of each structure are searched. */
#define LOADER_DATA_WORDS 12
#define ARENAS_WORDS 4
#define ARENA_LIST_WORDS 7
#define ARENA_COUNTER_WORDS 10
#define NODE_WORDS 32

#define SMALLEST_CHUNK KIB
#define LARGEST_RESERVATION (1024 * GIB)
#define MAX_LEVEL 20
#define MAX_HEADER_SIZE 128
#define CHUNK_IN_USE 1

/* In an elastic arena, after the pointer to its first chunk. */
#define CHUNK_COUNT_WORD 1
#define USE_COUNTER_WORD 3

/* Up to JDK 15, at the start of the chunk. */
struct inline_header {
	uint64_t words, next, previous, node, top;
};

/* From JDK 16. A chunk of level n is a 2^n-th of a root chunk. */
struct elastic_header {
	uint64_t base, used_words, committed_words;
	uint8_t level, state, padding[6];
	uint64_t node, previous, next, lower_neighbour, higher_neighbour;
};

/* Gives zeros from where the core has no more of what the process wrote. */
static void read_words(const struct vm *vm, uint64_t address, void *words, size_t size)
{
	struct span span = vm->memory->view_written(vm->memory, address);
	if (!span.bytes || address % POINTER_SIZE)
		memset(words, 0, size);
	else if (span.size >= size)
		memcpy(words, span.bytes, size);
	else if (!memory_read(vm->memory, address, words, size))
		memcpy(words, span.bytes, span.size);
}

static uint64_t word_at(const struct vm *vm, uint64_t address, unsigned position)
{
	uint64_t word;
	read_words(vm, address + position * POINTER_SIZE, &word, sizeof(word));
	return word;
}

static bool is_reservation(uint64_t start, uint64_t size)
{
	return start && size && size <= LARGEST_RESERVATION && start + size > start &&
	       (start | size) % (4 * KIB) == 0;
}

/* The node holds a VirtualSpace: the bounds of what is reserved, then of what is committed. */
static bool match_inline_node(const uint64_t *words, struct metaspace_node *node)
{
	for (const uint64_t *at = words + 1; at + 3 < words + NODE_WORDS; at++) {
		if (is_reservation(at[0], at[1] - at[0]) && at[2] == at[0] && at[3] >= at[0] &&
		    at[3] <= at[1]) {
			node->reserved = (struct range){ at[0], at[1] };
			node->committed = at[3] - at[2];
			return true;
		}
	}
	return false;
}

/* The node has its start and size twice, in bytes and in words, and later its two counters. */
static bool match_elastic_node(const uint64_t *words, struct metaspace_node *node)
{
	uint64_t start = words[1], size = words[2];
	bool is_repeated = false;
	for (const uint64_t *at = words + 3; at + 1 < words + NODE_WORDS; at++) {
		is_repeated |= at[0] == start && at[1] == size / POINTER_SIZE;
		if (is_repeated && at[0] && at[1] == at[0] + POINTER_SIZE) {
			node->reserved = (struct range){ start, start + size };
			node->counters = at[0];
			return is_reservation(start, size);
		}
	}
	return false;
}

bool read_metaspace_node(const struct vm *vm, bool is_elastic, uint64_t address,
			 struct metaspace_node *node)
{
	uint64_t words[NODE_WORDS];
	read_words(vm, address, words, sizeof(words));
	*node = (struct metaspace_node){ .next = words[0] };
	return is_elastic ? match_elastic_node(words, node) : match_inline_node(words, node);
}

static bool read_inline_chunk(const struct vm *vm, const struct arena_layout *layout,
			      uint64_t address, struct metachunk *chunk, uint64_t *next)
{
	struct inline_header header;
	read_words(vm, address, &header, sizeof(header));
	uint64_t size = header.words * POINTER_SIZE, filled = header.top - address;
	*chunk = (struct metachunk){ { address, address + size },
				     filled - layout->header_size,
				     .node = header.node };
	*next = header.next;
	return header.words <= LARGEST_RESERVATION && size >= SMALLEST_CHUNK && filled <= size &&
	       filled >= MAX(sizeof(header), layout->header_size) && header.node;
}

/* Until the size of a root chunk is known, a chunk ends with its committed part. */
static bool read_elastic_chunk(const struct vm *vm, const struct arena_layout *layout,
			       uint64_t address, struct metachunk *chunk, uint64_t *next)
{
	struct elastic_header header;
	read_words(vm, address, &header, sizeof(header));
	if (header.state != CHUNK_IN_USE || header.level > MAX_LEVEL ||
	    header.committed_words > LARGEST_RESERVATION)
		return false;
	uint64_t committed = header.committed_words * POINTER_SIZE;
	uint64_t size = layout->root_size ? layout->root_size >> header.level : committed;
	*chunk = (struct metachunk){ { header.base, header.base + size },
				     header.used_words * POINTER_SIZE,
				     .node = header.node };
	*next = header.next;
	return header.base && header.base % SMALLEST_CHUNK == 0 && committed <= size &&
	       header.used_words <= header.committed_words && header.node;
}

static bool read_chunk(const struct vm *vm, const struct arena_layout *layout, uint64_t address,
		       struct metachunk *chunk, uint64_t *next)
{
	return layout->is_elastic ? read_elastic_chunk(vm, layout, address, chunk, next)
				  : read_inline_chunk(vm, layout, address, chunk, next);
}

/* Which word of an arena first points to a chunk that lies in its node, or NO_ID. */
static uint32_t first_list_word(const struct vm *vm, const struct arena_layout *layout,
				uint64_t arena)
{
	for (unsigned i = 0; i < ARENA_LIST_WORDS; i++) {
		struct metachunk chunk;
		struct metaspace_node node;
		uint64_t next;
		if (read_chunk(vm, layout, word_at(vm, arena, i), &chunk, &next) &&
		    read_metaspace_node(vm, layout->is_elastic, chunk.node, &node) &&
		    range_contains(node.reserved, chunk.range.start))
			return i;
	}
	return NO_ID;
}

static bool has_word(const uint64_t *words, size_t count, uint64_t wanted)
{
	for (size_t i = 0; i < count; i++)
		if (words[i] == wanted)
			return true;
	return false;
}

/* False if the list leads to something that is no chunk, or to a chunk of another arena. */
static bool read_list(const struct vm *vm, const struct arena_layout *layout, uint64_t address,
		      struct metachunks *chunks)
{
	while (address && id_map_get(&chunks->seen, address) == NO_ID) {
		struct metachunk chunk;
		uint64_t next;
		if (!read_chunk(vm, layout, address, &chunk, &next))
			return false;
		id_map_put(&chunks->seen, address, chunks->arenas);
		chunks->failed |= chunks->seen.failed;
		if (!VECTOR_PUSH(chunks, chunk))
			return false;
		address = next;
	}
	return !address || id_map_get(&chunks->seen, address) == chunks->arenas;
}

bool read_arena(const struct vm *vm, const struct arena_layout *layout, uint64_t arena,
		struct metachunks *chunks)
{
	uint64_t words[ARENA_COUNTER_WORDS], capacity = 0;
	read_words(vm, arena, words, sizeof(words));
	size_t first = chunks->count;
	chunks->arenas++;
	if (layout->is_elastic) {
		const uint64_t *list = words + layout->list_word;
		return memory_was_written(vm->memory, arena) &&
		       read_list(vm, layout, *list, chunks) &&
		       chunks->count - first == (uint32_t)list[CHUNK_COUNT_WORD];
	}
	/* JDK 8 has a list for each size of chunk, and later releases have counters there. */
	for (unsigned i = layout->list_word; i < ARENA_LIST_WORDS; i++)
		read_list(vm, layout, words[i], chunks);
	for (size_t i = first; i < chunks->count; i++)
		capacity += chunks->items[i].range.end - chunks->items[i].range.start;
	return memory_was_written(vm->memory, arena) &&
	       has_word(words, COUNT_OF(words), capacity / POINTER_SIZE);
}

uint64_t arena_of(const struct vm *vm, const struct arena_layout *layout, uint64_t loader_data,
		  enum arena_kind kind)
{
	uint64_t arenas = word_at(vm, loader_data, layout->arenas_word);
	/* Without a class space, some releases leave the second pointer uninitialized. */
	if (!arenas || (kind == ARENA_CLASSES && !vm_has(vm, VM_COMPRESSED_CLASS_POINTERS)))
		return 0;
	return word_at(vm, arenas, layout->first_word + kind);
}

uint64_t counted_use(const struct vm *vm, const struct arena_layout *layout, uint64_t arena)
{
	uint64_t counter = word_at(vm, arena, layout->list_word + USE_COUNTER_WORD);
	return word_at(vm, counter, 0) * POINTER_SIZE;
}

/* A chunk ends where its higher neighbour starts, and its level gives the size of a root chunk. */
static bool learn_root_size(const struct vm *vm, struct arena_layout *layout, uint64_t arena)
{
	struct elastic_header header;
	read_words(vm, word_at(vm, arena, layout->list_word), &header, sizeof(header));
	uint64_t size = word_at(vm, header.higher_neighbour, 0) - header.base;
	if (header.state != CHUNK_IN_USE || header.level > MAX_LEVEL || size < SMALLEST_CHUNK ||
	    size > GIB || !powerof2(size) || header.base % size)
		return false;
	layout->root_size = size << header.level;
	return true;
}

/* The header's size is the one with which the chunks give the use that the arena has counted. */
static bool learn_header_size(const struct vm *vm, struct arena_layout *layout, uint64_t arena)
{
	AUTO(metachunks_free) struct metachunks chunks = { 0 };
	uint64_t words[ARENA_COUNTER_WORDS], filled = 0;
	if (!read_arena(vm, layout, arena, &chunks) || !chunks.count)
		return false;
	read_words(vm, arena, words, sizeof(words));
	VECTOR_FOR_EACH(chunk, &chunks)
		filled += chunk->used;
	for (uint64_t size = sizeof(struct inline_header); size <= MAX_HEADER_SIZE;
	     size += POINTER_SIZE) {
		if (has_word(words, COUNT_OF(words),
			     (filled - chunks.count * size) / POINTER_SIZE)) {
			layout->header_size = size;
			return true;
		}
	}
	return false;
}

static bool find_path_to_chunks(const struct vm *vm, uint64_t loader_data,
				struct arena_layout *layout)
{
	for (layout->arenas_word = 0; layout->arenas_word < LOADER_DATA_WORDS;
	     layout->arenas_word++)
		for (layout->first_word = 0; layout->first_word < ARENAS_WORDS;
		     layout->first_word++) {
			layout->list_word = first_list_word(
				vm, layout, arena_of(vm, layout, loader_data, ARENA_GENERAL));
			if (layout->list_word != NO_ID)
				return true;
		}
	return false;
}

bool find_arena_layout(const struct vm *vm, const uint64_t *loader_data, size_t count,
		       struct arena_layout *layout)
{
	*layout = (struct arena_layout){ .is_elastic = true };
	if (!find_path_to_chunks(vm, *loader_data, layout)) {
		layout->is_elastic = false;
		if (!find_path_to_chunks(vm, *loader_data, layout))
			return false;
		/* The bootstrap loader has no chunk in some of the lists of JDK 8. */
		layout->list_word = 0;
	}
	for (size_t i = 0; i < count * ARENA_KIND_COUNT; i++) {
		uint64_t arena = arena_of(vm, layout, loader_data[i / ARENA_KIND_COUNT],
					  i % ARENA_KIND_COUNT);
		if (layout->is_elastic ? learn_root_size(vm, layout, arena)
				       : learn_header_size(vm, layout, arena))
			return true;
	}
	return false;
}

void metachunks_free(struct metachunks *chunks)
{
	id_map_free(&chunks->seen);
	vector_free(chunks);
}
