/* What annotate, profile and --report share: opening a trace, its filters and its warnings. */
#ifndef JCOREADDR_CLI_TRACE_COMMAND_H
#define JCOREADDR_CLI_TRACE_COMMAND_H

#include "cli/session.h"
#include "trace/remarks.h"

#define TRACE_OPTIONS                                                                              \
	(SWITCH_TRACE_FORMAT | SWITCH_COLUMNS | SWITCH_ANY_HEX | SWITCH_KIND | SWITCH_CLASS |      \
	 SWITCH_METHOD)

struct error *check_trace_request(const struct request *request);

typedef struct error *trace_action(struct session *session, const struct trace_job *job,
				   struct trace_counts *counts, void *context);

/* Opens the trace and then the session, and acts on them. */
struct error *run_trace_command(struct session *session, trace_action *act, void *context);

/* The same, and keeps the warnings about the trace, even with --quiet. */
struct error *run_trace_with_remarks(struct session *session, trace_action *act, void *context,
				     struct remarks *remarks);

/* Fills an empty text with the filters as they were given: "--kind object --class Foo". */
void trace_filter_text(struct text *text, const struct request *request);

#endif
