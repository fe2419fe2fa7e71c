/* Resolves an address of the heap to its object and part, or to its gap. */
#pragma once

#include "index/answer.h"

/* The chunk that holds an address of the heap's main view, or NULL. */
const struct chunk_record *chunk_at(const struct index *index, uint32_t epoch, uint64_t address);

/* Answers for an address of the heap. `address` is the answer's own, in the heap's main view. */
void resolve_heap(const struct index *index, uint64_t address, uint32_t epoch,
		  struct answer *answer);
