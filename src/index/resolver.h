/* What the files of the resolver share. */
#ifndef JCOREADDR_INDEX_RESOLVER_H
#define JCOREADDR_INDEX_RESOLVER_H

#include "index/answer.h"

static inline void answer_unsure(struct answer *answer, enum answer_status status,
				 const char *reason)
{
	answer->status = status;
	answer->reason = reason;
}

/* NULL for "". */
static inline const char *optional_string(const struct index *index, string_id id)
{
	return id ? index_string(index, id) : NULL;
}

static inline uint64_t record_key(const void *record, size_t key_size)
{
	return key_size == sizeof(uint64_t) ? load_u64(record) : load_u32(record);
}

/*
 * Among ascending records that begin with a key of `key_size` bytes, the id of the last whose key
 * is at most `key`, or NO_ID.
 */
static inline uint32_t find_floor(const struct index *index, enum section section, uint32_t first,
				  uint32_t count, size_t key_size, uint64_t key)
{
	uint32_t next = FIRST_INDEX_WHERE(
		i, count, record_key(index_record(index, section, first + i), key_size) > key);
	return next ? first + next - 1 : NO_ID;
}

#endif
