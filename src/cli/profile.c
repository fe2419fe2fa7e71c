#include "view/trace/profile.h"

#include "cli/trace_command.h"

static struct error *choose_keys(const struct request *request, unsigned *keys)
{
	const char *names = switch_value(request, SWITCH_BY);
	bool folded = request->switches & SWITCH_FOLDED;
	if (folded && request->format != FORMAT_TEXT)
		return error_new(ERROR_USAGE,
				 "--folded is a format of its own; leave out --format");
	*keys = folded ? BY_CHAIN : names ? 0 : BY_FIELD;
	return names ? parse_profile_keys(names, keys) : NULL;
}

static struct error *check(const struct request *request)
{
	unsigned keys;
	return choose_keys(request, &keys) ?: check_trace_request(request);
}

static struct error *profile(struct session *session, const struct trace_job *job,
			     struct trace_counts *counts)
{
	AUTO(profile_free) struct profile totals = { 0 };
	struct profile_pass pass = { .profiles = &totals, .count = 1 };
	struct error *err =
		choose_keys(&session->request, &totals.keys) ?: profile_trace(job, pass, counts);
	if (err)
		return err;
	profile_write(&session->output, &totals, SIZE_MAX);
	if ((totals.keys & (BY_THREAD | BY_CACHELINE)) && counts->accesses && !counts->with_thread)
		session_warn(session, "%s names no threads%s", job->name,
			     totals.keys & BY_CACHELINE ? ", so false sharing cannot be seen" : "");
	return NULL;
}

static struct error *run(struct session *session)
{
	struct open_trace trace;
	struct error *err =
		open_trace(session, &trace) ?: profile(session, &trace.job, &trace.counts);
	return close_trace(session, &trace, err, NULL);
}

const struct command profile_command = {
	.name = "profile",
	.usage = "INPUT [TRACE]",
	.summary = "Total the accesses of a memory trace",
	.details =
		"TRACE is as for annotate. The keys are kind, class, field (the default), object, "
		"method, line, thread and cacheline. Every access is in exactly one row.",
	.example = "profile core.1234.report pinatrace.out --by field,line",
	.max_arguments = 1,
	.switches = TRACE_OPTIONS | SWITCH_BY | SWITCH_FOLDED,
	.parts = PART_ADDRESSES,
	.check = check,
	.run = run,
};
