/* Totals a trace's accesses by any combination of keys. */
#ifndef JCOREADDR_TRACE_PROFILE_H
#define JCOREADDR_TRACE_PROFILE_H

#include <pthread.h>

#include "trace/block.h"
#include "trace/job.h"
#include "trace/profile_keys.h"
#include "trace/tally.h"

/* Every access that was counted is in exactly one row. */
struct profile {
	const struct index *index;
	unsigned keys; /* enum profile_key */
	struct tally tally;
	struct id_map threads; /* the index's, by tid */

	pthread_mutex_t lock; /* guards the table, which is shared so that all threads' ids agree */
	struct key_table table;
};

/* Gives a profile that is to be freed even after an error. Its rows are in no order. */
struct error *profile_trace(const struct trace_job *job, unsigned keys, struct profile **profile,
			    struct trace_counts *counts);
void profile_free(struct profile *profile);

/*
 * Makes one row of those whose keys a caller does not tell apart, such as the overloads of a
 * method. The arrays give for each id the id that replaces it, which must replace itself.
 * The rows that were moved stay behind, empty, until profile_sort().
 */
void profile_join_keys(struct profile *profile, const uint32_t *same_data,
		       const uint32_t *same_code);

/* Orders two rows by their `data` and `code`, whose ids differ from run to run. */
typedef int key_order(const struct tally_key *a, const struct tally_key *b, void *context);

/* Puts the rows with the most accesses first. The profile cannot be changed afterwards. */
void profile_sort(struct profile *profile, key_order *order, void *context);

/* NULL unless the row's thread is one of the JVM's. Pin and QEMU have numbers of their own. */
const char *profile_thread_name(const struct profile *profile, const struct tally_row *row);

/* Takes the first bit of `left`, which starts as the row's `written`, and says what lies there. */
bool next_written_part(const struct profile *profile, const struct tally_row *row, uint64_t *left,
		       struct answer *part);

/* The steps of profile_trace(), for a consumer that makes several profiles in one pass. */

/* NULL if out of memory. */
struct profile *profile_new(const struct index *index, unsigned keys);

/*
 * Counts the events that pass, or all if `passes` is NULL, into a thread's own tally, which is to
 * be merged into the profile's. Sites remember their keys, so in one pass only one profile may
 * have DATA_KEYS, and only one CODE_KEYS.
 */
void profile_count(struct profile *profile, struct tally *tally, const struct block *block,
		   bool (*passes)(const struct block *, const struct event *));

/* Whether memory has run out. */
bool profile_failed(const struct profile *profile);

#endif
