/* The plan of a heap walk: which ranges hold objects, and which parts of them to skip. */
#pragma once

#include "hotspot/vm/vm.h"
#include "model/chunk.h"

enum space_trait {
	SPACE_ALLOCATING = 1 << 0,   /* threads allocate here, over the bytes of earlier objects */
	SPACE_ONE_OBJECT = 1 << 1,   /* what follows the first object is filler */
	SPACE_EVACUATING = 1 << 2,   /* its objects may have been copied, even outside a pause */
	SPACE_FREE_LIST = 1 << 3,    /* free blocks lie between its objects */
	SPACE_COPY_TARGET = 1 << 4,  /* a pause copies objects straight to its top */
	SPACE_LINKED_MARKS = 1 << 5, /* what looks like forwarding only links new copies */
};

struct heap_space {
	struct space_record record;
	unsigned traits;         /* enum space_trait */
	uint64_t handle;         /* the collector's own structure for it */
	uint64_t marked_until;   /* below this, only what next_live() finds is an object */
	uint64_t marked_bytes;   /* the live bytes that the walk found below that */
	uint64_t unmarked_until; /* below this, objects of unloaded classes may lie unmarked */
	uint64_t moving_from;    /* if set, objects from here on may be half moved */
	struct range bare_block; /* in a SPACE_FREE_LIST space: a free block without a header */
};

/* An allocation buffer: objects lie from `start` to `top`, and stale bytes from there to `end`. */
struct heap_buffer {
	uint64_t start;
	uint64_t top;
	uint64_t end;
	enum item_kind kind; /* of the stale part: ITEM_TLAB, or ITEM_FREE for a collector's */
	uint32_t detail;
	bool running; /* its last object may have no header yet */
};

/* A copied array whose length field the collector is using to count its progress through it. */
struct array_in_progress {
	uint64_t copy;
	uint64_t size;
	uint64_t shape;
};

/* An object that a worker is promoting, and that does not point to its copy yet. */
struct claim {
	uint64_t source;
	uint64_t size;
	uint64_t copy; /* 0 unless the copy is complete */
};

struct heap_map {
	VECTOR(struct heap_space) spaces;   /* ascending and disjoint once the walk starts */
	VECTOR(struct heap_buffer) buffers; /* ascending once the walk starts */
	VECTOR(struct array_in_progress) arrays;
	VECTOR(struct claim) claims;
	bool allocating; /* a thread may be allocating outside its buffer */
	bool copying;    /* the collector has buffers open for copies */
	size_t damaged_spaces;
};

/*
 * Adds a space, and gives a pointer that is valid until the next is added. Gives NULL for an empty
 * range, and for bounds that are out of order or outside the heap, which count as damaged.
 */
struct heap_space *heap_map_add(struct heap_map *map, struct vm *vm, const char *name,
				unsigned traits, uint64_t start, uint64_t top, uint64_t end);

void heap_map_free(struct heap_map *map);

/* The used bytes of all spaces. */
uint64_t heap_map_bytes(const struct heap_map *map);

/* Stops trusting the collector's marks: every space counts as unmarked. */
void heap_map_drop_marks(struct heap_map *map);

/* The lookups below need the map sorted. */

/* The space whose objects cover an address, or NULL. */
const struct heap_space *heap_map_space(const struct heap_map *map, uint64_t address);

/* The last buffer that starts at or before an address, or NULL. */
const struct heap_buffer *heap_map_buffer(const struct heap_map *map, uint64_t address);
