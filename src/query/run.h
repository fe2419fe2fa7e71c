/* What the agent recorded of a run: its epochs and its watched objects. */
#pragma once

#include "base/cleanup.h"
#include "index/index.h"

/* An epoch as users number them: the time between two collector pauses. */
struct epoch_summary {
	uint32_t number;
	const char *unknown_reason; /* why its heap is not known, or NULL */
	uint64_t start;             /* in nanoseconds of CLOCK_MONOTONIC, or 0 */
	uint64_t pause;             /* when the pause that ends it began, or 0 */
};

/* An object that the program asked the agent to follow. */
struct watched_object {
	const char *label;
	const struct watch_record *places; /* its address in each epoch, by ascending epoch */
	size_t place_count;
};

struct run_summary {
	VECTOR(struct epoch_summary) epochs;
	uint32_t known_heaps;                  /* the epochs that have no `unknown_reason` */
	VECTOR(struct watched_object) watched; /* in the order in which labels were first given */
	VECTOR(struct watch_record) places;    /* the storage of all their places */
};

#define AUTO_RUN_SUMMARY AUTO(run_summary_free) struct run_summary

/* Fills a zeroed summary, which is to be freed even after a failure. False if memory ran out. */
bool summarize_run(const struct index *index, struct run_summary *run);
void run_summary_free(struct run_summary *run);
