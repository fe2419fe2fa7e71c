#include "view/memory.h"
#include "cli/session.h"

static struct error *check(const struct request *request)
{
	if (request->epoch != LAST_EPOCH)
		return error_new(ERROR_USAGE, "memory is known only at the moment of the core, "
					      "so --epoch does not apply");
	return NULL;
}

static struct error *write_tracking(struct session *session, const struct memory_use *use)
{
	if (use->has_tracking) {
		tracking_write(&session->output);
		return NULL;
	}
	return session_input_error(
		session,
		error_new(ERROR_LACKING, "native memory tracking is unknown: %s",
			  use->tracking_problem
				  ?: "the JVM ran without -XX:NativeMemoryTracking=summary"));
}

static struct error *run(struct session *session)
{
	AUTO(memory_use_free) struct memory_use use = { 0 };
	struct error *err = session_open(session);
	if (!err)
		err = session_input_error(session, memory_use_take(session->index, &use));
	if (err)
		return err;
	if (session->request.switches & SWITCH_NMT)
		return write_tracking(session, &use);
	VECTOR_FOR_EACH(total, &use.totals)
		if (total->status == STATUS_UNKNOWN)
			session_partial(session, "%s: %s", total->name, total->reason ?: "unknown");
	if (use.tracking_problem)
		session_warn(session, "native memory tracking is unknown: %s",
			     use.tracking_problem);
	memory_write(&session->output, &use);
	return NULL;
}

const struct command memory_command = {
	.name = "memory",
	.usage = "INPUT",
	.summary = "Say where the process's memory went",
	.details = "The categories do not overlap, and what they reserve adds up to the core's "
		   "mappings. Committed memory is what the process could access; a core does not "
		   "show how much of it was resident. INPUT is a core or its report.",
	.example = "memory core.1234",
	.switches = SWITCH_NMT,
	.parts = PART_HEAP | PART_MEMORY,
	.check = check,
	.run = run,
};
