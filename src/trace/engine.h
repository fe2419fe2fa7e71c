/*
 * Runs a trace through an index on several threads. Each takes a block of lines, parses and
 * resolves it, and hands it to a consumer. What depends on earlier lines is done in turn, in the
 * order of the blocks, so the result is the same for any number of threads.
 */
#ifndef JCOREADDR_TRACE_ENGINE_H
#define JCOREADDR_TRACE_ENGINE_H

#include "emit/output.h"
#include "trace/sites.h"
#include "trace/syntax.h"

/* An access, placed and resolved. */
struct event {
	struct access access;
	uint64_t object; /* its start, if the data is in one */
	uint32_t data;   /* a site */
	uint32_t code;   /* a site, if the access has a pc */
	uint32_t epoch;
	uint32_t line; /* from 0, within the block */
	uint32_t line_start;
	uint32_t line_end; /* before the line ending */
	uint8_t actor;     /* enum phase: PHASE_AGENT and PHASE_COLLECTOR are not the program */
	/* enum answer_status: how far a core's answers hold at the time of the access */
	uint8_t data_status;
	uint8_t code_status;
	bool passed_by_guess; /* the filter went by an approximate answer */
};

struct block {
	const char *text;
	size_t size;
	uint32_t epoch;
	uint64_t first_line; /* from 1 */
	VECTOR(struct event) events;
	struct site_table *sites;
	struct text output; /* written in the order of the blocks */
	bool any_hex;
};

/* `state` is a thread's own, made by `begin` and given back to `end`, which runs alone. */
struct consumer {
	void *context;
	void *(*begin)(void *context);
	void (*consume)(void *state, struct block *block);
	bool (*end)(void *context, void *state); /* false if it ran out of memory */
};

/* Which accesses reach the consumer. A zeroed filter passes all. */
struct trace_filter {
	unsigned kinds;        /* a bit for each enum answer_kind of the data */
	struct id_map classes; /* ids as keys: of the object, or of what declares a static */
	struct id_map methods; /* ids as keys: any frame of the code */
	bool by_class;
	bool by_method;
};

static inline bool filter_is_active(const struct trace_filter *filter)
{
	return filter->kinds || filter->by_class || filter->by_method;
}

struct trace_job {
	int fd; /* borrowed */
	const char *name;
	struct dialect dialect;
	struct trace_filter filter;
	struct output *output; /* gives the index and the epoch too */
	bool epoch_is_chosen;  /* by the user, for the whole trace */
	unsigned jobs;
	void (*progress)(const char *stage, uint64_t done, uint64_t total); /* may be NULL */
};

/* In nanoseconds: a store may come this long after the agent has read the clock for it. */
#define TOLERATED_CLOCK_ERROR UINT64_C(20000000)

struct trace_counts {
	uint64_t lines;
	uint64_t foreign_lines;
	uint64_t first_foreign_line;
	uint64_t accesses; /* before the filter, like all that follow */
	uint64_t unmapped_data;
	uint64_t with_pc;
	uint64_t unmapped_pcs;
	uint64_t with_thread;
	uint64_t before_collection; /* accesses to the heap that a core cannot explain */
	uint64_t maybe_before_collection;
	bool ends_at_other_table; /* whose header is the last line counted */
	bool missed_markers;
	uint64_t clock_error; /* the most that a timestamp is known to be off, in nanoseconds */
	struct error *damage; /* why the trace ended early, or NULL; the caller frees it */
};

#define ENOUGH_TO_JUDGE_BY 100

/* Stacks and code move from run to run, and they are most of any trace. */
static inline bool is_mostly_unmapped(uint64_t unmapped, uint64_t total)
{
	return (total - unmapped) * 10 < total;
}

struct error *run_trace(const struct trace_job *job, const struct consumer *consumer,
			struct trace_counts *counts);

static inline struct site *site_at(const struct block *block, uint32_t id)
{
	return &block->sites->sites.items[id];
}

/* Which line of compiled code an address is in does not matter to it as data. */
static inline bool data_is_approximate(const struct answer *data)
{
	return data->status == STATUS_APPROXIMATE && data->kind != KIND_COMPILED;
}

/* "agent" or "collector", or NULL for the program. */
const char *actor_name(uint32_t actor);

/* The full answer for an event's data. */
void resolve_event_data(const struct block *block, const struct event *event,
			struct answer *answer);

/* The full answer for an event's pc. */
void resolve_event_code(const struct block *block, const struct event *event,
			struct answer *answer);

#endif
