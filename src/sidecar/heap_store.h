/*
 * The spaces and chunks of all epochs, kept in temporary files so that memory does not grow with
 * their number.
 */
#pragma once

#include <stdio.h>

#include "base/memory.h"
#include "model/model.h"

enum stored_table {
	STORED_SPACES,
	STORED_CHUNKS,
	STORED_CHUNK_DATA,
	STORED_TABLE_COUNT,
};

/* A zeroed store is empty. */
struct heap_store {
	FILE *files[STORED_TABLE_COUNT];
	uint64_t sizes[STORED_TABLE_COUNT];
	int failure; /* an errno */
};

void heap_store_append(struct heap_store *store, enum stored_table table, const void *bytes,
		       size_t size);

/* Moves the model's spaces and chunks, which must all be of its last epoch, into the store. */
void heap_store_take_epoch(struct heap_store *store, struct model *model);

/* The caller unmaps it. An empty table gives an empty span. */
struct error *heap_store_map(struct heap_store *store, enum stored_table table,
			     struct span *mapping);

void heap_store_free(struct heap_store *store);
