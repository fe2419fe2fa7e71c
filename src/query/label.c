#include "query/label.h"

void look_up_value(const struct index *index, uint64_t value, bool is_narrow, uint32_t epoch,
		   struct answer candidates[2], struct label *label)
{
	label->has_narrow = is_narrow;
	label->narrow = is_narrow ? value : 0;
	label->candidates = candidates;
	label->candidate_count = 0;
	resolve(index, is_narrow ? decode_narrow_oop(index_vm(index), value) : value, epoch,
		&label->answer);
	if (label->answer.kind == KIND_UNMAPPED && !is_narrow)
		label->candidate_count = narrow_oop_candidates(index, value, epoch, candidates);
}

const char *answer_type(const struct index *index, const struct answer *answer)
{
	if (answer_is_field(answer))
		return index_string(index, index_field(index, answer->field)->type);
	if (answer->part == AT_ELEMENT)
		return index_string(index, index_class(index, answer->class_id)->element_type);
	return NULL;
}
