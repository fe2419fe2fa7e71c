#include <inttypes.h>

#include "cli/heap_command.h"
#include "heap/live.h"
#include "view/histo.h"

static struct error *run_live(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	AUTO_HISTOGRAM histogram = { 0 };
	struct live_doubts doubts;
	session->request.target.parts = PARTS_FOR_ROOTS;
	struct error *err =
		open_heap(session, &graph) ?: live_histogram_take(&graph, &histogram, &doubts);
	if (err)
		return err;
	if (doubts.objects)
		session_warn(session,
			     "%" PRIu64 " of these objects (%" PRIu64
			     " bytes) are kept only by roots that were found word by word, and may "
			     "be dead",
			     doubts.objects, doubts.bytes);
	report_lost_references(session, doubts.lost_references,
			       "what only they kept alive is not counted");
	histo_write(&session->output, &histogram);
	return NULL;
}

static struct error *run(struct session *session)
{
	if (session->request.switches & SWITCH_LIVE)
		return run_live(session);
	return session_write_histogram(session, histo_write);
}

const struct command histo_command = {
	.name = "histo",
	.usage = "INPUT",
	.summary = "Count instances and bytes per class",
	.details = "Unreachable objects count until they are collected, unless --live is given. "
		   "Fillers and the unused parts of TLABs do not.",
	.example = "histo core.1234 | head",
	.switches = SWITCH_LIVE,
	.parts = PART_HEAP,
	.run = run,
};
