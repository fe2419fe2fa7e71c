#include "view/trace/annotate.h"

#include "cli/trace_command.h"

static struct error *run(struct session *session)
{
	struct open_trace trace;
	struct error *err = open_trace(session, &trace);
	/* Progress would be mixed into the lines on the same terminal. */
	if (isatty(session->output.fd))
		trace.job.progress = NULL;
	if (!err)
		err = annotate_trace(&trace.job, &session->output, &trace.counts);
	return close_trace(session, &trace, err, NULL);
}

const struct command annotate_command = {
	.name = "annotate",
	.usage = "INPUT [TRACE]",
	.summary = "Label each access of a memory trace with its data and code",
	.details =
		"TRACE (default: stdin) is of Pin, lackey, DynamoRIO or perf, a list of addresses "
		"or a table with a header, plain or compressed. In text form every line comes back "
		"unchanged, an access with tab-separated labels after it; with a filter, only the "
		"accesses that pass.",
	.example = "annotate core.1234.report pinatrace.out",
	.max_arguments = 1,
	.switches = TRACE_OPTIONS,
	.parts = PART_ADDRESSES,
	.check = check_trace_request,
	.run = run,
};
