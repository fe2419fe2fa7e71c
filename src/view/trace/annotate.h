/* Writes a trace again, with what each access touched and the code that issued it. */
#ifndef JCOREADDR_VIEW_TRACE_ANNOTATE_H
#define JCOREADDR_VIEW_TRACE_ANNOTATE_H

#include "trace/engine.h"

struct error *annotate_trace(const struct trace_job *job, struct trace_counts *counts);

#endif
