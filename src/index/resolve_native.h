/* The part of the resolver that knows malloc's chunks and java.nio's buffers. */
#pragma once

#include "index/answer.h"

/* These add to the answer for a mapping. The first gives false if it knows nothing of the address.
 */
bool resolve_anonymous(const struct index *index, uint32_t epoch, struct answer *answer);
void resolve_mapped_buffer(const struct index *index, uint32_t epoch, struct answer *answer);
