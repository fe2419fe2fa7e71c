/*
 * Places the accesses of a trace in the epochs of a recorded run: by their timestamps, or by
 * markers. A marker is a store that the agent makes to a reserved address, which names the epoch.
 */
#pragma once

#include "trace/block.h"
#include "trace/job.h"

enum clock_source {
	CLOCK_FIXED, /* every access is in the one epoch */
	CLOCK_MARKERS,
	CLOCK_TIMESTAMPS,
};

struct trace_clock {
	const struct index *index;
	const struct vm_record *vm;
	struct run_record run;
	uint64_t end; /* by this time the process was surely gone */
	enum clock_source source;
	uint32_t epoch;
};

/* A clock that stays in one epoch until clock_start_from() sets it going. */
struct trace_clock clock_at(const struct index *index, uint32_t epoch);

/* If the access tells the time, sets the clock for the start of the trace. */
bool clock_start_from(struct trace_clock *clock, const struct access *access);

/* In the order of the blocks: sets each event's epoch. */
void place_events(struct trace_clock *clock, struct block *block, struct trace_counts *counts);

/* NULL unless the counts show timestamps of another clock. */
struct error *clock_refusal(const struct trace_counts *counts);
