/* What can be said of one address: the resolver's answer, and the facts that follow from it. */
#pragma once

#include "index/resolve.h"

/* An answer, and what only `lookup` says about it. Zero means nothing to say. */
struct label {
	struct answer answer;
	bool has_narrow;
	uint32_t narrow; /* the compressed oop that the address was decoded from */
	unsigned candidate_count;
	const struct answer *candidates; /* from narrow_oop_candidates() */
};

/*
 * Labels a value that a user gave: an address, or with `is_narrow` a compressed oop. An unmapped
 * address is also tried as compressed oops, whose answers go into the caller's `candidates`.
 */
void look_up_value(const struct index *index, uint64_t value, bool is_narrow, uint32_t epoch,
		   struct answer candidates[2], struct label *label);

/* The type of the field or element at an object's address, or NULL. */
const char *answer_type(const struct index *index, const struct answer *answer);

/* The distance of the address from the start of the symbol, structure or object that holds it. */
static inline uint64_t answer_offset(const struct answer *answer)
{
	return answer->address - answer->extent.start;
}

/* The same from the start of a buffer, or of what malloc gave. */
static inline uint64_t allocation_offset(const struct answer *answer)
{
	return answer->address - answer->allocation.start;
}

/* False for the static part of a java.lang.Class object whose class is not known. */
static inline bool answer_is_field(const struct answer *answer)
{
	return answer->field != NO_ID;
}
