#include "view/trace/annotate.h"

#include "cli/trace_command.h"

static struct error *annotate(struct session *session, const struct trace_job *job,
			      struct trace_counts *counts, void *context)
{
	(void)context;
	/* Progress would be mixed into the lines on the same terminal. */
	struct trace_job quiet = *job;
	quiet.progress = isatty(session->output.fd) ? NULL : job->progress;
	return annotate_trace(&quiet, &session->output, counts);
}

static struct error *run(struct session *session)
{
	return run_trace_command(session, annotate, NULL);
}

const struct command annotate_command = {
	.name = "annotate",
	.usage = "INPUT [TRACE]",
	.summary = "Label each access of a memory trace with its data and code",
	.details =
		"TRACE (default: stdin) is of Pin, lackey, DynamoRIO or perf, a list of addresses "
		"or "
		"a table with a header, plain or compressed. In text form every line comes back "
		"unchanged, an access with tab-separated labels after it; with a filter, only the "
		"accesses that pass.\n\n"
		"Example:\n"
		"  jcoreaddr annotate core.1234.report pinatrace.out",
	.max_arguments = 1,
	.switches = TRACE_OPTIONS,
	.parts = PART_ADDRESSES,
	.check = check_trace_request,
	.run = run,
};
