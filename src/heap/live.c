#include "heap/live.h"

#include "heap/reach.h"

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

struct error *live_histogram_take(const struct graph *graph, struct histogram *histogram,
				  struct live_doubts *doubts)
{
	AUTO_REACH reach = { 0 };
	struct error *err = histogram_take(graph->index, LAST_EPOCH, histogram);
	if (!err)
		err = reach_begin(&reach, graph, WEAKEST_ALIVE)
			      ?: reach_from_roots(&reach, EXACT_ROOTS);
	if (err)
		return err;
	uint64_t sure_objects = reach.objects, sure_bytes = reach.bytes;
	err = reach_from_roots(&reach, ALL_ROOTS);
	count_reached(&reach, histogram);
	*doubts = (struct live_doubts){ histogram->objects - sure_objects,
					histogram->used - sure_bytes, reach.lost };
	return err;
}
