#include <inttypes.h>

#include "cli/heap_command.h"
#include "heap/reach.h"
#include "view/histo.h"

static void count_reached(const struct reach *reach, struct histogram *histogram)
{
	const struct graph *graph = reach->reader.graph;
	histogram_recount(graph->index, histogram);
	for (size_t i = 0; i < graph->chunks.count; i++)
		for (struct heap_item item = { 0 }; chunk_next(&graph->chunks.items[i], &item);)
			if (shape_is_object(item.shape) && reach_has_item(reach, i, &item))
				histogram_count(histogram, shape_class(item.shape), 1,
						item.range.end - item.range.start);
	histogram_rank(graph->index, histogram);
}

static struct error *run_live(struct session *session)
{
	AUTO_HEAP heap = { 0 };
	AUTO(reach_free) struct reach reach = { 0 };
	AUTO_HISTOGRAM histogram = { 0 };
	session->request.target.parts = PARTS_FOR_ROOTS;
	struct error *err = open_heap(session, &heap) ?: reach_begin(&reach, &heap.graph, FINAL)
				    ?: reach_from_exact_roots(&reach, &heap.roots) ?: histogram_take(session->index, LAST_EPOCH, &histogram);
	if (err)
		return err;
	count_reached(&reach, &histogram);
	uint64_t sure_objects = histogram.objects, sure_bytes = histogram.used;
	err = reach_from_roots(&reach, &heap.roots);
	if (err)
		return err;
	count_reached(&reach, &histogram);
	if (histogram.objects > sure_objects)
		session_warn(session,
			     "%" PRIu64 " of these objects (%" PRIu64
			     " bytes) are kept only by roots that were found word by word, and may "
			     "be dead",
			     histogram.objects - sure_objects, histogram.used - sure_bytes);
	report_lost_references(session, reach.lost, "what only they kept alive is not counted");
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
		   "Fillers and the unused parts of TLABs do not.\n\n"
		   "Example:\n"
		   "  jcoreaddr histo core.1234 | head",
	.switches = SWITCH_LIVE,
	.parts = PART_HEAP,
	.run = run,
};
