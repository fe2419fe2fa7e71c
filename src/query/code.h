/* The compiled methods of an index. */
#ifndef JCOREADDR_QUERY_CODE_H
#define JCOREADDR_QUERY_CODE_H

#include "index/index.h"

struct code_list {
	VECTOR(struct code_record);
};

/*
 * Adds every compiled version of the methods whose ids are keys, or with NULL of all methods, in
 * the order of their compilation.
 */
struct error *list_code(const struct index *index, const struct id_map *methods,
			struct code_list *list);

/* The places in a compiled method for which the compiler recorded an inline chain (PcDescs). */
struct pc_list {
	const struct pc_record *items;
	uint32_t count; /* 0 if the index is damaged there */
};

struct pc_list code_pcs(const struct index *index, const struct code_record *code);

/* For code that has been freed, the number of the last epoch in which it existed. */
uint32_t code_freed_in(const struct index *index, const struct code_record *code);

#endif
