#include "cli/heap_command.h"

#include <inttypes.h>

#include "heap/roots.h"

struct error *open_heap(struct session *session, struct graph *graph)
{
	return session_open(session) ?: open_graph(session, graph);
}

struct error *open_graph(struct session *session, struct graph *graph)
{
	struct error *err = graph_open(graph, session->target);
	if (!err && session->request.target.parts & PART_STACKS)
		err = roots_find(graph);
	if (!err && graph->format.in_flux)
		session_partial(session,
				"a compaction was rewriting references, so none is followed");
	if (!err && graph->roots.missing)
		session_partial(session, "some roots cannot be read: %s", graph->roots.missing);
	return session_input_error(session, err);
}

void report_lost_references(struct session *session, uint64_t count, const char *consequence)
{
	if (count)
		session_partial(session, "%" PRIu64 " references lead to no object; %s", count,
				consequence);
}

void report_live_doubts(struct session *session, const struct live_doubts *doubts)
{
	if (doubts->objects)
		session_warn(session,
			     "%" PRIu64 " of these objects (%" PRIu64
			     " bytes) are kept only by roots that were found word by word, and may "
			     "be dead",
			     doubts->objects, doubts->bytes);
	report_lost_references(session, doubts->lost_references,
			       "what only they kept alive is not counted");
}
