/* Writes a finished profile: a table, JSON Lines, CSV or folded stacks. */
#ifndef JCOREADDR_VIEW_TRACE_PROFILE_OUTPUT_H
#define JCOREADDR_VIEW_TRACE_PROFILE_OUTPUT_H

#include "view/trace/profile_cells.h"

/* Sorts the tally, most accesses first, which leaves it unfit for more counting. */
void write_profile(struct output *output, struct cells cells, struct tally *tally,
		   const struct string_pool *key_texts, size_t most_rows);

#endif
