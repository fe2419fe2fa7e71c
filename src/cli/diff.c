#include "view/diff.h"
#include "cli/heap_command.h"

static struct error *check(const struct request *request)
{
	if (request->target.sidecar || request->target.hs_err)
		return error_new(ERROR_USAGE,
				 "diff has two inputs, so it joins no file to one; make a report "
				 "of each, and compare those");
	if (is_standard_stream(request->input) && is_standard_stream(request->arguments[0]))
		return error_new(ERROR_USAGE, "only one of OLD and NEW can be standard input");
	return NULL;
}

static struct error *count_objects(struct session *input, struct histogram *histogram)
{
	if (!(input->request.switches & SWITCH_LIVE)) {
		struct error *err = session_open(input);
		return err ?: histogram_take(input->index, input->output.epoch, histogram);
	}
	AUTO_GRAPH graph = { 0 };
	struct live_doubts doubts;
	input->request.target.parts |= PARTS_FOR_ROOTS;
	struct error *err =
		open_heap(input, &graph) ?: live_histogram_take(&graph, histogram, &doubts);
	if (!err)
		report_live_doubts(input, &doubts);
	return err;
}

/* An input is closed before the next is opened, so two large cores need the memory of one. */
static struct error *add_input(struct session *input, enum diff_side side, struct diff *diff,
			       bool *is_known)
{
	AUTO_HISTOGRAM histogram = { 0 };
	struct error *err = count_objects(input, &histogram);
	if (!err)
		err = session_input_error(input, diff_add(diff, side, &histogram));
	if (!err && histogram.unknown_reason) {
		session_partial(input, "its objects are unknown, so nothing is compared");
		*is_known = false;
	}
	target_close(input->target);
	return err;
}

static struct error *run(struct session *session)
{
	const struct request *request = &session->request;
	struct session old, new;
	AUTO_DIFF diff = { 0 };
	bool is_known = true;
	struct error *err = session_for_input(session, request->input, &old);
	err = err ?: session_for_input(session, request->arguments[0], &new);
	err = err ?: session_open_output(session);
	if (err)
		return err;
	new.request.epoch = LAST_EPOCH;
	err = add_input(&old, DIFF_OLD, &diff, &is_known);
	err = err ?: add_input(&new, DIFF_NEW, &diff, &is_known);
	if (err)
		return err;
	session->partial = diff.is_approximate = old.partial || new.partial;
	diff_rank(&diff);
	if (is_known && !diff.changes.count)
		session_warn(session, "no class has changed");
	if (is_known)
		diff_write(&session->output, &diff);
	return NULL;
}

const struct command diff_command = {
	.name = "diff",
	.usage = "OLD NEW",
	.summary = "List the classes that grew or shrank, most growth first",
	.details = "OLD and NEW are cores, reports or sidecars, of one run or of two. Classes are "
		   "matched by name. --live needs two cores. --epoch chooses the epoch of OLD.",
	.example = "diff core.1234 core.5678 --live | head",
	.min_arguments = 1,
	.max_arguments = 1,
	.switches = SWITCH_LIVE,
	.parts = PART_HEAP,
	.check = check,
	.run = run,
};
