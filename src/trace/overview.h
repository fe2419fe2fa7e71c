/* What a report shows of a trace, gathered in one pass. */
#ifndef JCOREADDR_TRACE_OVERVIEW_H
#define JCOREADDR_TRACE_OVERVIEW_H

#include "trace/heat.h"
#include "trace/remarks.h"

#define OVERVIEW_ROWS 200

enum overview_table {
	TOP_FIELDS,
	TOP_LINES,
	TOP_SHARED_LINES, /* candidates for false sharing, by their writes alone */
	OVERVIEW_TABLES,
};

struct overview {
	uint64_t accesses;
	struct text tables[OVERVIEW_TABLES]; /* the first records of a profile, as JSON Lines */
	struct heat *heat;                   /* NULL without a trace */
	size_t columns;
	size_t row_counts[OVERVIEW_TABLES]; /* before the tables were cut */
	bool names_threads;

	/* The caller adds these. */
	const char *filter; /* its options, or ""; borrowed */
	struct remarks remarks;
};

/* Fills a zeroed one, which is to be freed even after an error. */
struct error *overview_trace(const struct trace_job *job, struct overview *overview,
			     struct trace_counts *counts);
void overview_free(struct overview *overview);

#endif
