#include "query/pools.h"

bool pool_total(const struct index *index, enum pool_kind kind, struct pool_record *total)
{
	bool found = false;
	*total = (struct pool_record){ .kind = kind, .measure = MEASURE_EXACT };
	for (size_t i = 0; i < index_count(index, SECTION_POOLS); i++) {
		const struct pool_record *pool = index_pool(index, i);
		if (pool->kind != kind)
			continue;
		found = true;
		total->used += pool->used;
		total->committed += pool->committed;
		total->reserved += pool->reserved;
		total->limit += pool->limit;
		total->measure = MIN(total->measure, pool->measure);
		total->reason = total->reason ?: pool->reason;
	}
	return found;
}

const char *measure_name(uint32_t measure)
{
	return measure == MEASURE_EXACT ? "exact" : measure ? "approximate" : "unknown";
}
