/* What a report shows of a trace, gathered in one pass. */
#pragma once

#include "trace/heat.h"
#include "trace/profile.h"
#include "trace/remarks.h"

enum overview_table {
	TOP_FIELDS,
	TOP_LINES,
	TOP_SHARED_LINES, /* candidates for false sharing, by their writes alone */
	OVERVIEW_TABLES,
};

struct overview {
	uint64_t accesses;
	struct profile *tables; /* one for each enum overview_table */
	struct heat *heat;      /* NULL without a trace */
	size_t columns;         /* of the heat that are in use */
	bool names_threads;

	/* The caller adds these. */
	const char *filter; /* the options that filtered the trace, or ""; borrowed */
	struct remarks remarks;
};

/* Fills a zeroed overview, which is to be freed even after an error. */
struct error *overview_trace(const struct trace_job *job, struct overview *overview,
			     struct trace_counts *counts);
void overview_free(struct overview *overview);
