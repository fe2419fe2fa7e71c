#include "query/leaks.h"

static bool has_its_steps(const struct suspect_record *suspect, size_t count)
{
	const uint32_t optional[] = { suspect->owner, suspect->other_holder,
				      suspect->thread_local };
	for (size_t i = 0; i < COUNT_OF(optional); i++)
		if (optional[i] != NO_ID && optional[i] >= count)
			return false;
	return suspect->step_count && suspect->holder < count && suspect->accumulation < count &&
	       (uint64_t)suspect->first_step + suspect->step_count <= count;
}

struct error *leaks_load(struct leaks *leaks, const struct index *index)
{
	if (!index_count(index, SECTION_LEAK_SEARCHES))
		return NULL;
	size_t suspect_count = index_count(index, SECTION_SUSPECTS);
	size_t step_count = index_count(index, SECTION_STEPS);
	const struct suspect_record *suspects =
		index_records(index, SECTION_SUSPECTS, 0, suspect_count);
	const struct step_record *steps = index_records(index, SECTION_STEPS, 0, step_count);
	for (size_t i = 0; suspects && i < suspect_count; i++)
		if (!has_its_steps(&suspects[i], step_count))
			index_mark_damaged(index);
	if (index_is_damaged(index))
		return index_check(index);
	leaks->were_sought = true;
	leaks->search =
		*(const struct leak_search_record *)index_record(index, SECTION_LEAK_SEARCHES, 0);
	VECTOR_APPEND(&leaks->suspects, suspects, suspect_count);
	VECTOR_APPEND(&leaks->steps, steps, step_count);
	return leaks->suspects.failed || leaks->steps.failed ? error_out_of_memory() : NULL;
}

void leaks_free(struct leaks *leaks)
{
	vector_free(&leaks->suspects);
	vector_free(&leaks->steps);
}
