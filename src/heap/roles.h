/* What part a class plays in holding memory, as far as its name and its superclasses tell. */
#pragma once

#include "index/index.h"

enum role {
	ROLE_CONTENT,    /* what a program means to keep */
	ROLE_COLLECTION, /* a collection, one of its nodes, an array of references or a Reference */
	ROLE_THREAD,
	ROLE_MIRROR,
};

enum role role_of(const struct index *index, uint32_t class_id);

/* As ROLE_COLLECTION, but false for a program's subclass, whose own fields are not a collection's.
 */
bool is_collection_part(const struct index *index, uint32_t class_id);

/* Whether a class is the JDK's own, or an array. Its name then says little about the program. */
bool is_platform_class(const struct index *index, uint32_t class_id);

/* Whether a class is that of the map in which a thread keeps the values of all ThreadLocals. */
bool is_thread_local_table(const struct index *index, uint32_t class_id);

/* Whether a class is a lambda's, or anonymous. */
bool is_nameless(const struct index *index, uint32_t class_id);
