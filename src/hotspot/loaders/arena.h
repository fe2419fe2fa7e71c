/*
 * The arenas from which a loader's metadata is allocated: one for Klasses, and one for the rest.
 * An arena is a list of chunks. VMStructs exports none of this, so it is found by its pattern.
 */
#pragma once

#include "hotspot/vm/vm.h"

enum arena_kind {
	ARENA_GENERAL,
	ARENA_CLASSES,
	ARENA_KIND_COUNT,
};

struct arena_layout {
	bool is_elastic;      /* from JDK 16: a chunk's header is in the C heap, not at its start */
	unsigned arenas_word; /* in a ClassLoaderData: points to the structure with its arenas */
	unsigned first_word;  /* in that structure: points to the first arena */
	unsigned list_word;   /* in an arena: points to its first chunk */
	uint64_t root_size;   /* elastic: the size of the largest chunks */
	uint64_t header_size; /* not elastic: the bytes before a chunk's first allocation */
};

struct metachunk {
	struct range range;
	uint64_t used; /* without the header */
	uint64_t node;
	uint64_t loader_data; /* this and the next are left to the caller */
	enum arena_kind kind;
};

struct metachunks {
	VECTOR(struct metachunk);
	struct id_map seen; /* the arena's number, by the address of a chunk's header */
	uint32_t arenas;
};

/* A VirtualSpaceNode: one reservation, which is cut into chunks. */
struct metaspace_node {
	struct range reserved;
	uint64_t next;
	uint64_t committed; /* not elastic */
	uint64_t counters;  /* elastic: where its list counts reserved, then committed words */
};

/* The first ClassLoaderData is the bootstrap loader's. False if no known pattern fits. */
bool find_arena_layout(const struct vm *vm, const uint64_t *loader_data, size_t count,
		       struct arena_layout *layout);

/* 0 if the loader has no such arena. */
uint64_t arena_of(const struct vm *vm, const struct arena_layout *layout, uint64_t loader_data,
		  enum arena_kind kind);

/* Appends an arena's chunks. False if they do not add up to what the arena has counted. */
bool read_arena(const struct vm *vm, const struct arena_layout *layout, uint64_t arena,
		struct metachunks *chunks);

/* For an elastic arena: the VM's count of the bytes used in all arenas of its kind. */
uint64_t counted_use(const struct vm *vm, const struct arena_layout *layout, uint64_t arena);

/* False if no node is at this address. */
bool read_metaspace_node(const struct vm *vm, bool is_elastic, uint64_t address,
			 struct metaspace_node *node);

void metachunks_free(struct metachunks *chunks);
