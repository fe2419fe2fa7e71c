/* Totals a trace's accesses by any combination of keys. */
#pragma once

#include "trace/heat.h"
#include "trace/job.h"
#include "trace/profile_keys.h"
#include "trace/tally.h"

/* The caller sets the first two members of a zeroed profile, and frees it even after an error. */
struct profile {
	unsigned keys;                                              /* enum profile_key */
	bool (*counts)(const struct block *, const struct event *); /* NULL counts every access */

	const struct index *index;
	struct tally tally; /* each counted access is in one row; the rows are in no order */
	struct key_table table;
	struct id_map threads; /* the index's, by tid */
};

void profile_free(struct profile *profile);

/* Sites remember their keys, so only one profile of a pass may have DATA_KEYS, or CODE_KEYS. */
struct profile_pass {
	struct profile *profiles;
	size_t count;
	struct heat *heat; /* also gets every access; may be NULL */
};

struct error *profile_trace(const struct trace_job *job, struct profile_pass pass,
			    struct trace_counts *counts);

/* Orders two rows by their `data` and `code`, whose ids differ from run to run. */
typedef int key_order(const struct tally_key *a, const struct tally_key *b, void *context);

/*
 * Puts the rows with the most accesses first. Before that, it makes one row of those whose keys the
 * caller does not tell apart, such as the overloads of a method: `same` gives for each id of a key
 * the id that stands for it. This can be done only once. False if out of memory.
 */
bool profile_sort(struct profile *profile, const uint32_t *same, key_order *order, void *context);

/* NULL unless the row's thread is one of the JVM's. Pin and QEMU have numbers of their own. */
const char *profile_thread_name(const struct profile *profile, const struct tally_row *row);

/* Takes the first bit of `left`, which starts as the row's `written`, and says what lies there. */
bool next_written_part(const struct profile *profile, const struct tally_row *row, uint64_t *left,
		       struct answer *part);
