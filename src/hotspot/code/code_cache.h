/* The code cache: a few heaps of blobs. A blob holds a compiled method, or stubs of the VM. */
#pragma once

#include "hotspot/vm/vm.h"

#define MAX_CODE_HEAPS 16

/* No release has smaller segments, so a granule belongs to one blob at a time. */
#define CODE_GRANULE 64

struct code_heap {
	uint64_t address;
	struct range reserved;
	uint64_t segment_map;
	unsigned segment_shift;
};

struct code_cache {
	struct vm *vm;
	struct code_heap heaps[MAX_CODE_HEAPS];
	size_t heap_count;
	struct range range; /* of all the heaps */
	size_t damaged;     /* the parts that could not be read */
};

struct code_cache find_code_cache(struct vm *vm);

/* Like the function above, and adds a region for each heap and each codelet of the interpreter. */
struct code_cache open_code_cache(struct vm *vm);

/* The blob that holds an address; empty if there is none. */
struct range blob_at(const struct code_cache *cache, uint64_t address);

/* Whether a compiled method's place now holds free space or another blob. False on damage. */
bool is_method_gone(const struct code_cache *cache, uint64_t blob, uint32_t compile_id);

void for_each_blob(struct code_cache *cache, void (*visit)(void *context, struct range blob),
		   void *context);

struct code_heap_use {
	uint64_t used; /* in blobs, with the headers of their blocks */
	uint64_t committed;
	bool is_whole; /* every block could be read */
};

struct code_heap_use measure_code_heap(const struct vm *vm, const struct code_heap *heap);

/* Adds a blob and its region. Gives the region's type, or REGION_UNKNOWN_CODE. */
enum region_type add_blob(struct code_cache *cache, struct range blob);
