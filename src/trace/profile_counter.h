/* Counts the accesses of one profile. Each thread has a counter, which it merges at its end. */
#ifndef JCOREADDR_TRACE_PROFILE_COUNTER_H
#define JCOREADDR_TRACE_PROFILE_COUNTER_H

#include <pthread.h>

#include "view/trace/profile_cells.h"

struct profile {
	struct cells cells;
	struct tally total;
	struct string_pool key_texts; /* shared, so that every thread's keys agree */
	pthread_mutex_t lock;
};

struct counter {
	struct profile *profile;
	struct tally tally;
	struct text scratch;
	string_id no_pc;
};

/* Takes enum profile_key. */
struct profile profile_for(struct output *output, unsigned keys);

/* Writes its first rows unless there is an error, which it passes on, and frees it. */
struct error *profile_finish(struct profile *profile, struct output *output, size_t most_rows,
			     struct error *err);

/* Starts a zeroed one. */
void counter_begin(struct counter *counter, struct profile *profile);

/* Counts the accesses that pass, or all if `passes` is NULL. */
void count_events(struct counter *counter, const struct block *block,
		  bool (*passes)(const struct block *, const struct event *));

/* For one thread at a time. False if it ran out of memory. */
bool counter_end(struct counter *counter);

#endif
