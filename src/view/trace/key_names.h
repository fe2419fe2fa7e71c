/*
 * The keys of a profile as one format shows them. Each is written once, however many rows have it.
 * Keys that read the same share their rows: text, for one, does not tell overloads apart.
 */
#ifndef JCOREADDR_VIEW_TRACE_KEY_NAMES_H
#define JCOREADDR_VIEW_TRACE_KEY_NAMES_H

#include "base/string_pool.h"
#include "emit/emit.h"
#include "trace/profile.h"

/* In text a name is a label or the frames of a folded stack, and otherwise a part of a record. */
struct key_names {
	enum format format;
	struct columns data_columns, code_columns; /* those that the parts fill */
	struct string_pool pool;
	VECTOR(string_id) ids; /* by the id of the key */
};

/*
 * Takes names with their format and columns set. Joins and sorts the rows by their names.
 * False if out of memory.
 */
bool name_and_sort_rows(struct profile *profile, struct key_names *names);
void key_names_free(struct key_names *names);

static inline const char *key_name(const struct key_names *names, uint32_t id)
{
	return string_pool_get(&names->pool, names->ids.items[id]);
}

/* Makes what was written since `start` one frame of a folded stack. */
void seal_folded_frame(struct text *text, size_t start);

#endif
