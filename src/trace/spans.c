#include "trace/spans.h"

/* Gives the address after the part, or after its run of elements. */
static uint64_t measure_part(const struct index *index, const struct answer *answer, uint64_t end,
			     struct spanned_part *part)
{
	uint64_t object = answer->extent.start;
	*part = (struct spanned_part){ .part = answer->part, .field = answer->field };
	if (answer->field != NO_ID) {
		const struct field_record *field = index_field(index, answer->field);
		return object + field->offset + field->size;
	}
	if (answer->part == AT_ELEMENT) {
		const struct class_record *class = index_class(index, answer->class_id);
		part->first_element = answer->element;
		part->last_element =
			MIN((end - 1 - object - class->size) / MAX(class->element_size, 1),
			    answer->length - 1);
		return end;
	}
	if (answer->part == AT_HEADER)
		return object + index_vm(index)->header_size;
	if (answer->part == AT_LENGTH)
		return object + index_vm(index)->header_size + sizeof(uint32_t);
	return answer->part == AT_PADDING ? answer->address + 1 : end;
}

void list_spanned_parts(const struct block *block, const struct event *event, spanned_parts *parts)
{
	const struct index *index = block->sites->index;
	uint64_t end = event->access.address + event->access.size;
	parts->count = 0;
	for (uint64_t address = event->access.address; address < end;) {
		struct answer answer;
		struct spanned_part part;
		resolve(index, address, event->epoch, &answer);
		if (answer.kind != KIND_OBJECT || answer.extent.start != event->object)
			break;
		address = MAX(measure_part(index, &answer, end, &part), address + 1);
		if (part.part != AT_PADDING && part.part != AT_NOTHING)
			VECTOR_PUSH(parts, part);
	}
	/* A site names the first part, but neither a run of elements nor what follows padding. */
	enum answer_part first = site_at(block, event->data)->answer.part;
	if (parts->count == 1 && first != AT_ELEMENT && first != AT_PADDING)
		parts->count = 0;
}
