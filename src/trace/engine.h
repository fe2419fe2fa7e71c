/*
 * Runs a trace through an index on several threads. Each takes a block of lines, parses and
 * resolves it, and hands it to a consumer. What depends on earlier lines is done in turn, in the
 * order of the blocks, so the result is the same for any number of threads.
 */
#pragma once

#include "trace/block.h"
#include "trace/job.h"

/* What is done with the blocks. Each thread has a `state` of its own, which starts zeroed. */
struct consumer {
	void *context;
	size_t state_size;

	/* Optional. Called once the trace has been accepted, before its first block. */
	void (*start)(void *context);

	/* Called on many threads at once, with blocks in any order. */
	void (*consume)(void *context, void *state, const struct block *block);

	/* Follows each consume(), in the order of the blocks. False ends the pass. */
	bool (*deliver)(void *context, void *state, const struct block *block);

	/* Frees what a state holds, for one thread at a time. False if memory ran out. */
	bool (*end)(void *context, void *state);
};

/* A damaged index ends the pass early and without an error, so check the index afterwards. */
struct error *run_trace(const struct trace_job *job, const struct consumer *consumer,
			struct trace_counts *counts);
