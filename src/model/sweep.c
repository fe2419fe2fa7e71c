#include "model/sweep.h"

#define PAGE (4 * KIB)

void sweep_begin(struct sweep *sweep, const struct model *model)
{
	*sweep = (struct sweep){ 0 };
	/* Mappings start at page boundaries, and most regions touch none. */
	VECTOR_FOR_EACH(region, &model->regions)
		if (align_up(region->start, PAGE) < region->end)
			VECTOR_PUSH(&sweep->known, { region->start, region->end });
	VECTOR_SORT(&sweep->known, compare_by_start);
}

struct range past_known(struct sweep *sweep, struct range range)
{
	range.start = MAX(range.start, sweep->covered);
	while (range.start < range.end && sweep->next < sweep->known.count &&
	       sweep->known.items[sweep->next].start <= range.start) {
		uint64_t end = sweep->known.items[sweep->next++].end;
		sweep->covered = MAX(sweep->covered, end);
		range.start = MAX(range.start, end);
	}
	return range;
}

void sweep_end(struct sweep *sweep, struct model *model)
{
	model->failed |= sweep->known.failed;
	vector_free(&sweep->known);
}
