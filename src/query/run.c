#include "query/run.h"

/* Joins the consecutive records that have one number, and gives the record after them. */
static uint32_t read_epoch(const struct index *index, uint32_t record,
			   struct epoch_summary *summary)
{
	const struct epoch_record *first = index_epoch(index, record);
	*summary = (struct epoch_summary){ .number = first->number, .start = first->time };
	size_t count = index_count(index, SECTION_EPOCHS);
	for (; record < count && epoch_number(index, record) == summary->number; record++) {
		const struct epoch_record *epoch = index_epoch(index, record);
		if (epoch->phase == PHASE_PROGRAM)
			summary->unknown_reason =
				epoch->unknown_reason ? index_string(index, epoch->unknown_reason)
						      : NULL;
		else if (epoch->phase == PHASE_AGENT && !summary->pause)
			summary->pause = epoch->time;
	}
	return record;
}

static int compare_by_label(const void *left, const void *right)
{
	const struct watch_record *a = left, *b = right;
	return COMPARE(a->label, b->label) ?: COMPARE(a->number, b->number) ?: COMPARE(a->address, b->address);
}

/*
 * A collection that the agent was not told of may have moved an object, so its epoch is left out.
 * An index records such a collection only as the text of the reason.
 */
static void list_places(const struct index *index, struct run_summary *run)
{
	AUTO(id_map_free) struct id_map unsure = { 0 };
	VECTOR_FOR_EACH(epoch, &run->epochs)
		if (!strcmp(epoch->unknown_reason ?: "", SILENT_COLLECTION))
			id_map_visit(&unsure, epoch->number);
	for (size_t id = 0; id < index_count(index, SECTION_WATCHES); id++)
		if (id_map_get(&unsure, index_watch(index, id)->number) == NO_ID)
			VECTOR_PUSH(&run->places, *index_watch(index, id));
	run->places.failed |= unsure.failed;
	VECTOR_SORT(&run->places, compare_by_label);
}

bool summarize_run(const struct index *index, struct run_summary *run)
{
	for (uint32_t record = 0; record < index_count(index, SECTION_EPOCHS);) {
		struct epoch_summary epoch;
		record = read_epoch(index, record, &epoch);
		VECTOR_PUSH(&run->epochs, epoch);
		run->known_heaps += !epoch.unknown_reason;
	}
	list_places(index, run);
	struct watched_object *object = NULL;
	VECTOR_FOR_EACH(place, &run->places) {
		if (!object || object->places->label != place->label)
			object = VECTOR_PUSH(&run->watched,
					     { index_string(index, place->label), place, 0 });
		if (!object)
			return false;
		object->place_count++;
	}
	return !run->epochs.failed && !run->places.failed;
}

void run_summary_free(struct run_summary *run)
{
	vector_free(&run->epochs);
	vector_free(&run->watched);
	vector_free(&run->places);
}
