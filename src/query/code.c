#include "query/code.h"

static int compare_codes(const void *left, const void *right)
{
	const struct code_record *a = left, *b = right;
	return COMPARE(a->compile_id, b->compile_id) ?: COMPARE(a->blob, b->blob);
}

struct error *list_code(const struct index *index, const struct id_map *methods,
			struct code_list *list)
{
	for (size_t id = 0; id < index_count(index, SECTION_CODES); id++) {
		const struct code_record *code = index_code(index, id);
		if (!methods || id_map_get(methods, code->method) != NO_ID)
			VECTOR_APPEND(list, code, 1);
	}
	VECTOR_SORT(list, compare_codes);
	return list->failed ? error_out_of_memory() : NULL;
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
