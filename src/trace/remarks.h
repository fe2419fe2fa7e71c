/* Warnings about a trace. They are like an index's notes, but no index holds them. */
#pragma once

#include "trace/job.h"

struct remark {
	char *text; /* owned; not escaped */
	enum note_severity severity;
};

struct remarks {
	VECTOR(struct remark);
};

/* Adds what the totals of a finished pass give reason to warn of. */
void find_remarks(const struct trace_job *job, const struct trace_counts *counts,
		  struct remarks *remarks);
void remarks_free(struct remarks *remarks);
