/* Where a process's memory went. Strings belong to the index. */
#pragma once

#include "index/answer.h"

struct memory_total {
	enum memory_category category;
	const char *name;
	uint64_t reserved;
	uint64_t committed;
	uint64_t used;  /* or UNKNOWN_AMOUNT */
	uint64_t count; /* likewise */
	enum answer_status status;
	const char *reason;
};

/* The chunks of malloc that are in use and have one size, without those of direct buffers. */
struct chunk_size_total {
	uint64_t size; /* as malloc_usable_size() gives it */
	uint64_t count;
	uint64_t bytes; /* with their headers */
};

/* A class whose instances each hold memory from malloc until they are closed. */
struct native_holder {
	const char *class_name;
	uint64_t instances;
};

struct memory_use {
	VECTOR(struct memory_total) totals;    /* the most committed first, but mapped files last */
	VECTOR(struct chunk_size_total) sizes; /* the most bytes first */
	VECTOR(struct native_holder) holders;
	uint64_t cached_bytes; /* freed into threads' caches, which mallinfo2() counts as used */
	bool has_tracking;     /* the index has the categories of native memory tracking */
	const char *tracking_problem; /* why it has none though tracking was on, or NULL */
};

/* Fills a zeroed result, which is to be freed even after an error. */
struct error *memory_use_take(const struct index *index, struct memory_use *use);
void memory_use_free(struct memory_use *use);

/* Never NULL for the categories that every core has, from the heap to malloc's free chunks. */
const struct memory_total *memory_total_of(const struct memory_use *use,
					   enum memory_category category);
