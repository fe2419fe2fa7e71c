#include "query/code.h"

#include "query/names.h"

static int compare_compile_ids(const void *left, const void *right)
{
	const struct code_record *a = left, *b = right;
	return COMPARE(a->compile_id, b->compile_id) ?: COMPARE(a->blob, b->blob);
}

uint64_t code_size(const struct code_record *code)
{
	return code_is_from_frame(code) ? 0 : code->end - code->start;
}

static int compare_sizes(const void *left, const void *right)
{
	const struct code_record *a = left, *b = right;
	return COMPARE(code_size(b), code_size(a)) ?: COMPARE(a->compile_id, b->compile_id);
}

void list_code(const struct index *index, const struct id_map *methods, enum code_order order,
	       struct code_list *list)
{
	for (size_t id = 0; id < index_count(index, SECTION_CODES); id++) {
		const struct code_record *code = index_code(index, id);
		if (!methods || id_map_get(methods, code->method) != NO_ID)
			VECTOR_APPEND(list, code, 1);
	}
	VECTOR_SORT(list, order == LARGEST_FIRST ? compare_sizes : compare_compile_ids);
}

void total_by_tier(const struct code_list *list, struct tier_total totals[TIER_COUNT])
{
	VECTOR_FOR_EACH(code, list) {
		if (code->freed == NO_ID) {
			totals[code->tier % TIER_COUNT].methods++;
			totals[code->tier % TIER_COUNT].bytes += code_size(code);
		}
	}
}

struct pc_list code_pcs(const struct index *index, const struct code_record *code)
{
	const struct pc_record *pcs =
		index_records(index, SECTION_PCS, code->first_pc, code->pc_count);
	return (struct pc_list){ pcs, pcs ? code->pc_count : 0 };
}

uint32_t code_freed_in(const struct index *index, const struct code_record *code)
{
	return epoch_number(index, MAX(code->freed, 1) - 1);
}
