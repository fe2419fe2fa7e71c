/* The steps that turn a block's text into resolved events. */
#pragma once

#include "trace/block.h"
#include "trace/job.h"

/* What a block's lines leave for the blocks after it. */
struct block_summary {
	struct trace_counts counts; /* line numbers are within the block, from 1 */
	size_t events_before_pc;    /* those that precede the block's first instruction line */
	bool sets_pc;
	uint64_t last_pc; /* 0 before the first */
};

struct followed_thread {
	uint32_t method;
	int32_t bci;
};

/* Where the interpreter was in each thread. Zeroed at first. */
struct bytecode_follower {
	VECTOR(struct followed_thread) threads;
	struct id_map thread_ids;
};

/* The bytecode that an interpreted event belongs to. */
struct interpreted_event {
	uint32_t event;
	uint32_t method;
	int32_t bci;
};

typedef VECTOR(struct interpreted_event) interpreted_events;

/* An access that names no pc has that of the last instruction line, if there was one. */
static inline void inherit_pc(struct access *access, uint64_t last_pc)
{
	if (last_pc && !(access->traits & ACCESS_HAS_PC)) {
		access->pc = last_pc;
		access->traits |= ACCESS_HAS_PC;
	}
}

void parse_events(struct block *block, const struct dialect *dialect,
		  struct block_summary *summary);

/* Sets the sites, and lists the events whose pc is in the interpreter. */
void resolve_events(struct block *block, interpreted_events *interpreted,
		    struct trace_counts *counts);

/* In the order of the blocks: finds the bytecode of each interpreted event. */
void follow_bytecodes(struct bytecode_follower *follower, const struct block *block,
		      interpreted_events *interpreted);

/* Gives interpreted events the site of their bytecode, and drops what the filter does not pass. */
void finish_events(struct block *block, const interpreted_events *interpreted,
		   const struct trace_filter *filter);
