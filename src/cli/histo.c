#include "view/histo.h"
#include "cli/heap_command.h"
#include "heap/dominators.h"

static struct error *take_retained(const struct session *session, const struct graph *graph,
				   struct histogram *histogram, struct live_doubts *doubts)
{
	AUTO_DOMINATORS tree = { 0 };
	struct error *err = dominators_build(&tree, graph, session->request.target.jobs);
	*doubts = tree.doubts;
	return session_input_error(session, err) ?: dominators_histogram(&tree, histogram);
}

static struct error *run_live(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	AUTO_HISTOGRAM histogram = { 0 };
	struct live_doubts doubts = { 0 };
	session->request.target.parts |= PARTS_FOR_ROOTS;
	struct error *err = open_heap(session, &graph);
	if (!err)
		err = session->request.switches & SWITCH_RETAINED
			      ? take_retained(session, &graph, &histogram, &doubts)
			      : live_histogram_take(&graph, &histogram, &doubts);
	if (err)
		return err;
	report_live_doubts(session, &doubts);
	histo_write(&session->output, &histogram);
	return NULL;
}

static struct error *run(struct session *session)
{
	if (session->request.switches & (SWITCH_LIVE | SWITCH_RETAINED))
		return run_live(session);
	return session_write_histogram(session, histo_write);
}

const struct command histo_command = {
	.name = "histo",
	.usage = "INPUT",
	.summary = "Count instances and bytes per class",
	.details = "Unreachable objects count until they are collected, unless --live is given. "
		   "Fillers and the unused parts of TLABs do not. --retained is --live with "
		   "the bytes that each class's instances keep alive, and ranks by those.",
	.example = "histo core.1234 | head",
	.switches = SWITCH_LIVE | SWITCH_RETAINED,
	.parts = PART_HEAP,
	.run = run,
};
