/* Resolves any address to what lies there. Resolving allocates nothing. */
#pragma once

#include "index/answer.h"
#include "model/oops.h"

/* The address is that of data, or of an instruction being executed. */
void resolve(const struct index *index, uint64_t address, uint32_t epoch, struct answer *answer);

/* The innermost region at an address, or NULL. */
const struct region_record *find_region(const struct index *index, uint64_t address,
					uint32_t epoch);

/* The source line of a bytecode, or 0. Method entry (-1) takes the first bytecode's. */
uint32_t method_line(const struct index *index, uint32_t method, int32_t bci);

/*
 * Reads an unmapped value as one compressed oop, or as two in one word (low half first), and
 * gives the objects that they would point at: 0, 1 or 2.
 */
unsigned narrow_oop_candidates(const struct index *index, uint64_t value, uint32_t epoch,
			       struct answer candidates[2]);
