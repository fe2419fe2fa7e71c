/* What annotate, profile and --report share: opening a trace, its filters and its warnings. */
#pragma once

#include "cli/session.h"
#include "trace/remarks.h"

#define TRACE_OPTIONS                                                                              \
	(SWITCH_TRACE_FORMAT | SWITCH_COLUMNS | SWITCH_ANY_HEX | SWITCH_KIND | SWITCH_CLASS |      \
	 SWITCH_METHOD)

struct error *check_trace_request(const struct request *request);

struct open_trace {
	struct trace_job job;
	struct trace_counts counts;
};

/* Opens the trace and then the session. close_trace() must follow, even after an error. */
struct error *open_trace(struct session *session, struct open_trace *trace);

/*
 * Takes the error of the opening or of the pass, and gives it back. If there is none, prints the
 * warnings about the trace, and adds them to `kept` unless that is NULL.
 */
struct error *close_trace(struct session *session, struct open_trace *trace, struct error *err,
			  struct remarks *kept);

/* Fills an empty text with the filters as they were given: "--kind object --class Foo". */
void trace_filter_text(struct text *text, const struct request *request);
