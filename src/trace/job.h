/* What a caller asks of one pass over a trace, and the totals that every pass gives back. */
#pragma once

#include "index/resolve.h"
#include "trace/dialect.h"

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
	const struct index *index;
	uint32_t epoch;       /* of every access, unless the trace itself tells the epochs */
	bool epoch_is_chosen; /* by the user, so it holds whatever the trace tells */
	unsigned jobs;
	void (*progress)(const char *stage, uint64_t done, uint64_t total); /* may be NULL */
};

/* In nanoseconds: a marker may be stored this long after the agent has read the clock. */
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
	bool ends_at_other_table; /* the last line counted is another table's header */
	bool missed_markers;
	uint64_t clock_error; /* the most that a timestamp is known to be off, in nanoseconds */
	struct error *damage; /* why the trace ended early, or NULL; the caller frees it */
};
