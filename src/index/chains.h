/*
 * The two chains that an index links by id: a class's superclasses, and the calls that were inlined
 * at a place in compiled code. Each link leads to a lower id, so even a damaged index cannot loop.
 */
#pragma once

#include "index/index.h"

/* NO_ID for a class without a superclass, and for a link that does not lead to a lower id. */
static inline uint32_t superclass_of(const struct index *index, uint32_t class_id)
{
	uint32_t super = index_class(index, class_id)->super;
	return super < class_id ? super : NO_ID;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `id` is a declarator */

/* Visits the id of the class itself, then those of its superclasses up to java.lang.Object. */
#define FOR_EACH_ANCESTOR(id, index, class_id)                                                     \
	for (uint32_t id = (class_id); id != NO_ID; id = superclass_of(index, id))

/* Visits the ids of an inline chain, from the innermost scope out to the compiled method's own. */
#define FOR_EACH_SCOPE(id, index, innermost)                                                       \
	for (uint32_t id = (innermost); id != NO_ID; id = caller_scope(index, id))

/* NOLINTEND(bugprone-macro-parentheses) */
