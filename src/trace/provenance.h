/*
 * Tells whether a trace is of the run that an index describes. The heap has the same addresses in
 * most runs, and under an emulator so has all else, so a trace of another run still gets answers.
 */
#pragma once

#include "trace/block.h"
#include "trace/job.h"

struct sample {
	uint64_t tried;
	uint64_t foreign;
};

struct provenance {
	const struct index *index;
	struct range agent;      /* the agent's code */
	struct range signatures; /* where an agent stores to identify its run; or empty */
	uint64_t signature;      /* the address that this run's agent stores to */
	bool has_other_signature;

	uint32_t first_tid;
	struct id_map tids;
	uint64_t accesses;
	struct sample pcs, data, threads;
};

/* Fills a zeroed provenance. False if out of memory. */
bool provenance_begin(struct provenance *provenance, const struct index *index);
void provenance_free(struct provenance *provenance);

/* In the order of the blocks, whose events have been parsed. */
void provenance_add(struct provenance *provenance, const struct block *block,
		    const struct dialect *dialect);

/* NULL unless something shows another run. Some signs count only in the whole of a trace. */
struct error *provenance_refusal(const struct provenance *provenance, bool is_whole);

/* Whether so few of all the addresses were mapped that a trace which was accepted is in doubt. */
bool counts_suggest_other_run(const struct trace_counts *counts);
