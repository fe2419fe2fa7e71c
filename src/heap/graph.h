/*
 * The heap as a graph: the index says where objects lie, and the core what they refer to.
 * An open graph is read-only, so any number of threads may use it, each with its own reader.
 */
#pragma once

#include "model/oops.h"
#include "target/objects.h"

enum strength {
	STRONG,
	SOFT,
	FINAL, /* awaiting its finalizer; the weakest that an ordinary collection keeps */
	WEAK,  /* or phantom, or the collector's own */
};

struct reference_field {
	uint32_t offset;
	enum strength strength;
	uint32_t id;          /* in the index */
	uint32_t declared_in; /* a class */
};

struct class_references {
	VECTOR(struct reference_field) instance; /* inherited ones too */
	VECTOR(struct reference_field) statics;
	uint64_t mirror;          /* its java.lang.Class; 0 unless the heap walk found it there */
	uint64_t constants;       /* the strings and call sites that it has resolved, or 0 */
	uint64_t loader;          /* the object; 0 for the boot loader */
	uint32_t next_of_loader;  /* another class with the same loader, or NO_ID */
	uint32_t super;           /* or NO_ID */
	uint32_t elements_offset; /* 0 unless an array of references */
	bool is_loader;           /* an instance of it has defined a class */
};

struct graph {
	const struct target *target;
	const struct index *index;
	const struct memory *memory;
	struct vm_record vm;
	struct reference_format format;
	VECTOR(struct chunk) chunks; /* ascending; at least one */

	/* By chunk; NULL for a chunk that the core lacks, or has in pieces. */
	VECTOR(const uint8_t *) chunk_bytes;

	/* For each CHUNK_SPAN bytes of the heap, the first chunk that ends after their start. */
	VECTOR(uint32_t) chunk_by_span;

	VECTOR(struct class_references) classes;
	struct id_map first_of_loader; /* a class, by the address of its loader */
	struct roots roots;            /* empty until roots_find() */
};

#define AUTO_GRAPH AUTO(graph_free) struct graph

/* Fills a zeroed graph, which is to be freed even after an error. */
struct error *graph_open(struct graph *graph, const struct target *target);
void graph_free(struct graph *graph);

/* Remembers the run of memory and the chunk that it saw last. Set `graph` and zero the rest. */
struct graph_reader {
	const struct graph *graph;
	struct range window;
	const uint8_t *window_bytes;
	size_t chunk; /* of the item found last */
};

size_t search_chunks(const struct graph *graph, uint64_t address);

/* The chunk that holds an address, if any does. */
static inline size_t graph_chunk_of(const struct graph *graph, uint64_t address)
{
	const struct chunk *chunks = graph->chunks.items;
	uint64_t span = (address - chunks->range.start) / CHUNK_SPAN;
	if (UNLIKELY(span >= graph->chunk_by_span.count))
		return search_chunks(graph, address);
	size_t i = graph->chunk_by_span.items[span];
	while (chunks[i].range.end <= address && i + 1 < graph->chunks.count)
		i++;
	return i;
}

/* The object or gap at an address. False outside the used parts of the heap. */
static inline bool graph_find(struct graph_reader *reader, uint64_t address, struct heap_item *item)
{
	reader->chunk = graph_chunk_of(reader->graph, address);
	const struct chunk *chunk = &reader->graph->chunks.items[reader->chunk];
	return range_contains(chunk->range, address) && chunk_find(chunk, address, item);
}

/*
 * The object that a reference's target stands for, after any forwarding. False if no object
 * starts there, and for every target while a compaction has references in flux.
 */
bool graph_object(struct graph_reader *reader, uint64_t target, struct heap_item *object);

/* The object that an address from a user lies in, or has been copied to. */
bool graph_object_around(const struct graph *graph, uint64_t address, struct heap_item *object);

/* The class that an object is the mirror of, or NO_ID. */
static inline uint32_t mirrored_class(const struct graph *graph, const struct heap_item *object)
{
	uint32_t id = shape_detail(object->shape) - 1;
	return shape_kind(object->shape) == ITEM_MIRROR && id < graph->classes.count ? id : NO_ID;
}

bool move_window(struct graph_reader *reader, struct range wanted);

/* NULL if the core lacks some of the bytes, or does not have them in one piece. */
static inline const uint8_t *graph_bytes(struct graph_reader *reader, uint64_t address,
					 uint64_t size)
{
	if (UNLIKELY(address < reader->window.start || address + size > reader->window.end) &&
	    !move_window(reader, (struct range){ address, address + size }))
		return NULL;
	return reader->window_bytes + (address - reader->window.start);
}

/* Reads 4 or 8 aligned bytes. False if the core lacks them. */
static inline bool graph_load(struct graph_reader *reader, uint64_t address, unsigned size,
			      uint64_t *value)
{
	const uint8_t *bytes = graph_bytes(reader, address, size);
	if (bytes)
		*value = size == sizeof(uint32_t) ? load_u32(bytes) : load_u64(bytes);
	return bytes;
}

/* What a field or an element refers to. */
struct slot_value {
	uint64_t stored; /* decompressed */
	uint64_t target; /* after the collector's forwarding; 0 if it names no place */
};

/* False if the slot holds null, or the core lacks it. */
ALWAYS_INLINE bool graph_read_slot(struct graph_reader *reader, uint64_t slot,
				   struct slot_value *value)
{
	const struct graph *graph = reader->graph;
	uint64_t bits;
	if (!graph_load(reader, slot, graph->format.size, &bits) ||
	    !(bits >> graph->format.colour_bits))
		return false;
	value->stored = decode_oop(&graph->vm, bits);
	value->target = graph->format.may_be_outdated
				? target_current_address(graph->target, value->stored)
				: value->stored;
	return true;
}

/* An instance field, or NULL. A superclass's field wins, so that a subclass cannot hide it. */
const struct field_record *graph_field(const struct graph *graph, const struct heap_item *object,
				       const char *name);

/* False if there is no such field, or it leads to no object. */
bool graph_follow_field(struct graph_reader *reader, const struct heap_item *object,
			const char *name, struct heap_item *target);
