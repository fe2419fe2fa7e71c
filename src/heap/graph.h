/*
 * The heap as a graph: the index says where objects lie, and the core what they refer to.
 * An open graph is read-only, so any number of threads may use it, each with its own reader.
 */
#ifndef JCOREADDR_HEAP_GRAPH_H
#define JCOREADDR_HEAP_GRAPH_H

#include "hotspot/vm/vm.h"
#include "index/index.h"

enum strength {
	STRONG,
	SOFT,
	FINAL, /* awaiting its finalizer; the weakest that an ordinary collection keeps */
	WEAK,  /* or phantom, or the collector's own */
};

struct reference_field {
	uint32_t offset;
	enum strength strength;
};

struct class_references {
	VECTOR(struct reference_field) instance; /* inherited ones too */
	VECTOR(struct reference_field) statics;
	uint64_t mirror;          /* 0 unless the heap has it as such */
	uint64_t constants;       /* the strings and call sites that it has resolved, or 0 */
	uint32_t elements_offset; /* 0 unless an array of references */
};

struct graph {
	const struct vm *vm;
	const struct index *index;
	VECTOR(struct chunk) chunks; /* ascending */
	VECTOR(const uint8_t *)
	chunk_bytes;                    /* NULL for one that the core lacks, or has in pieces */
	VECTOR(uint32_t) chunk_by_span; /* the first that ends after each span of the heap starts */
	VECTOR(struct class_references) classes;
};

/* Fills a zeroed graph, which is to be freed even after an error. */
struct error *graph_open(struct graph *graph, const struct vm *vm, const struct index *index);
void graph_free(struct graph *graph);

/* Remembers the run of memory and the chunk that it saw last. Set `graph` and zero the rest. */
struct graph_reader {
	const struct graph *graph;
	struct range window;
	const uint8_t *window_bytes;
	size_t chunk; /* of the item found last */
};

size_t search_chunks(const struct graph *graph, uint64_t address);

/* The chunk that holds an address, if any does. The graph has chunks. */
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
	if (!reader->graph->chunks.count)
		return false;
	reader->chunk = graph_chunk_of(reader->graph, address);
	const struct chunk *chunk = &reader->graph->chunks.items[reader->chunk];
	return range_contains(chunk->range, address) && chunk_find(chunk, address, item);
}

/*
 * The object that a reference's target stands for, after any forwarding. False if no object
 * starts there, and for every target while a compaction has references in flux.
 */
bool graph_object(struct graph_reader *reader, uint64_t target, struct heap_item *object);

/* The same place in the range that the index knows, for a heap that is mapped several times. */
uint64_t main_view_of(const struct graph *graph, uint64_t address);

/* The class that an object is the mirror of, or NO_ID. */
static inline uint32_t mirrored_class(const struct graph *graph, const struct heap_item *object)
{
	uint32_t id = shape_detail(object->shape) - 1;
	return shape_kind(object->shape) == ITEM_MIRROR && id < graph->classes.count ? id : NO_ID;
}

bool move_window(struct graph_reader *reader, struct range wanted);

/* NULL if the core lacks some of them, or they are not in one piece. */
static inline const uint8_t *graph_bytes(struct graph_reader *reader, uint64_t address,
					 uint64_t size)
{
	if (UNLIKELY(address < reader->window.start || address + size > reader->window.end) &&
	    !move_window(reader, (struct range){ address, address + size }))
		return NULL;
	return reader->window_bytes + (address - reader->window.start);
}

/* Reads 4 or 8 aligned bytes. False if the core lacks them. */
bool graph_load(struct graph_reader *reader, uint64_t address, unsigned size, uint64_t *value);

struct reference {
	uint64_t slot;
	uint64_t stored; /* decompressed */
	uint64_t target; /* after the collector's forwarding; 0 if it names no place */
	enum strength strength;
};

/* Reads `reference->slot`. False if it is null or missing. */
bool graph_read_slot(struct graph_reader *reader, struct reference *reference);

typedef void reference_visitor(void *context, const struct reference *reference);

/* Visits an object's fields, statics and elements, but for those that are null or missing. */
void graph_references(struct graph_reader *reader, const struct heap_item *object,
		      reference_visitor *visit, void *context);

#endif
