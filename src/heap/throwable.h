/* A Throwable with its causes and what they suppressed, as printStackTrace() lists them. */
#pragma once

#include "heap/stack_trace.h"

enum thrown_relation {
	THROWN_ITSELF,
	THROWN_CAUSE,
	THROWN_SUPPRESSED,
};

struct thrown {
	struct heap_item object;
	enum thrown_relation relation;
	unsigned level;   /* one more for each step to a suppressed one */
	bool is_repeated; /* it was listed before, and has only its message here */

	struct meaning message; /* MEANING_NONE for null */
	size_t first_frame;
	size_t frame_count;
	size_t common_frames; /* its last ones, which it shares with the trace that encloses it */
	const char *fault;    /* why frames or causes are missing, or NULL */
};

struct throwable {
	VECTOR(struct thrown) chain;
	struct stack_traces traces;
	bool is_cut; /* there are more causes or suppressed ones */
};

/*
 * Fills a zeroed throwable with the object and up to `most_others` more. The caller checks
 * `traces.failed`. A message is the one that was stored: no getMessage() of a subclass is run.
 */
void throwable_read(struct collection_reader *reader, const struct heap_item *object,
		    uint64_t most_others, uint64_t most_characters, struct throwable *throwable);
void throwable_free(struct throwable *throwable);

/* How many of its messages, frames and traces are not known in full. */
uint64_t throwable_faults(const struct throwable *throwable);
