/* Writes a trace again, with what each access touched and the code that issued it. */
#pragma once

#include "emit/output.h"
#include "trace/job.h"

struct error *annotate_trace(const struct trace_job *job, struct output *output,
			     struct trace_counts *counts);
