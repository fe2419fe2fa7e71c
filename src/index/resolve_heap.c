#include "index/resolve_heap.h"

#include "index/chains.h"

#define ARRAY_LENGTH_SIZE 4

static bool find_field(const struct index *index, uint32_t class_id, uint64_t offset,
		       unsigned wanted_static, struct answer *answer)
{
	const struct class_record *class = index_class(index, class_id);
	const struct field_record *fields =
		index_records(index, SECTION_FIELDS, class->first_field, class->field_count);
	for (uint32_t i = 0; fields && i < class->field_count; i++) {
		if (offset - fields[i].offset < fields[i].size &&
		    (fields[i].traits & FIELD_STATIC) == wanted_static) {
			answer->part = wanted_static ? AT_STATIC : AT_FIELD;
			answer->field = class->first_field + i;
			answer->declared_in = class_id;
			return true;
		}
	}
	return false;
}

static bool find_instance_field(const struct index *index, uint64_t offset, struct answer *answer)
{
	FOR_EACH_ANCESTOR(id, index, answer->class_id)
		if (find_field(index, id, offset, 0, answer))
			return true;
	return false;
}

static void resolve_in_array(const struct class_record *class, uint64_t offset,
			     unsigned header_size, uint32_t padding, struct answer *answer)
{
	uint64_t elements_end = answer->extent.end - answer->extent.start - padding;
	answer->length = (elements_end - class->size) / class->element_size;
	if (offset - header_size < ARRAY_LENGTH_SIZE) {
		answer->part = AT_LENGTH;
	} else if (offset >= class->size && offset < elements_end) {
		answer->part = AT_ELEMENT;
		answer->element = (offset - class->size) / class->element_size;
	}
}

static void resolve_in_object(const struct index *index, uint64_t shape, struct answer *answer)
{
	answer->kind = KIND_OBJECT;
	answer->class_id = shape_class(shape);
	const struct class_record *class = index_class(index, answer->class_id);
	uint64_t offset = answer->address - answer->extent.start;
	unsigned header_size = index_vm(index)->header_size;
	uint32_t detail = shape_detail(shape);
	bool mirror_unknown = class->kind == CLASS_MIRROR && detail == MIRROR_OF_UNKNOWN_CLASS;
	if (class->kind == CLASS_MIRROR && !mirror_unknown)
		answer->mirror_of = detail - 1;

	answer->part = offset < header_size ? AT_HEADER : AT_PADDING;
	if (class->element_size) {
		resolve_in_array(class, offset, header_size, detail, answer);
		return;
	}
	if (answer->part == AT_HEADER || find_instance_field(index, offset, answer))
		return;
	if (answer->mirror_of != NO_ID) {
		find_field(index, answer->mirror_of, offset, FIELD_STATIC, answer);
	} else if (mirror_unknown && offset >= class->size) {
		answer->part = AT_STATIC;
		answer_unsure(answer, STATUS_APPROXIMATE,
			      "the class of these static fields is not loaded");
	} else if (class->kind == CLASS_STACK_CHUNK && offset >= class->size) {
		answer->part = AT_DATA;
		answer->what = "frames";
	}
}

static const char *unparsed_reason(uint32_t cause)
{
	switch (cause) {
	case UNPARSED_MISSING:
		return "the core lacks this part of the heap";
	case UNPARSED_IN_COLLECTION:
		return "the collector was moving objects here";
	case UNPARSED_ALLOCATING:
		return "a thread was allocating here and had not written the header yet";
	default:
		return "no valid object header covers these bytes";
	}
}

static void resolve_in_item(const struct index *index, const struct chunk *chunk,
			    const struct heap_item *item, struct answer *answer)
{
	switch (shape_kind(item->shape)) {
	case ITEM_OBJECT:
	case ITEM_MIRROR:
		resolve_in_object(index, item->shape, answer);
		break;
	case ITEM_DOUBTFUL:
		resolve_in_object(index, item->shape, answer);
		answer_unsure(answer, STATUS_APPROXIMATE,
			      "this may be what is left of an earlier object");
		break;
	case ITEM_FORWARDED:
		answer->what = "forwarded";
		answer->class_id = shape_class(item->shape);
		answer->forwarded_to = chunk_forwardee(chunk, item);
		break;
	case ITEM_FILLER:
		answer->what = "filler";
		break;
	case ITEM_TLAB:
		answer->what = "tlab";
		answer->thread = shape_detail(item->shape);
		break;
	case ITEM_FREE:
		answer->what = "free";
		break;
	case ITEM_DEAD:
		answer->what = "dead";
		break;
	default:
		answer->what = "unparsed";
		answer_unsure(answer, STATUS_UNKNOWN, unparsed_reason(shape_detail(item->shape)));
	}
}

const struct chunk_record *chunk_at(const struct index *index, uint32_t epoch, uint64_t address)
{
	const struct epoch_record *heap = index_epoch(index, epoch);
	uint32_t id = find_floor(index, SECTION_CHUNKS, heap->first_chunk, heap->chunk_count,
				 sizeof(uint64_t), address);
	const struct chunk_record *record = id == NO_ID ? NULL : index_chunk(index, id);
	return record && address < record->end ? record : NULL;
}

static bool resolve_in_chunks(const struct index *index, uint32_t epoch, uint64_t address,
			      struct answer *answer)
{
	const struct chunk_record *record = chunk_at(index, epoch, address);
	if (!record)
		return false;
	struct chunk chunk;
	struct heap_item item;
	if (!index_chunk_data(index, record, &chunk) || !chunk_find(&chunk, address, &item)) {
		index_mark_damaged(index);
		return false;
	}
	uint64_t view = answer->address - address;
	answer->extent = (struct range){ item.range.start + view, item.range.end + view };
	answer->name = index_string(index, record->space);
	resolve_in_item(index, &chunk, &item, answer);
	return true;
}

static int compare_watch(const struct watch_record *watch, uint32_t number, uint64_t object)
{
	return COMPARE(watch->number, number) ?: COMPARE(watch->address, object);
}

static const char *find_label(const struct index *index, uint32_t number, uint64_t object)
{
	size_t count = index_count(index, SECTION_WATCHES);
	size_t found = FIRST_INDEX_WHERE(i, count,
					 compare_watch(index_watch(index, i), number, object) >= 0);
	if (found == count || compare_watch(index_watch(index, found), number, object))
		return NULL;
	return index_string(index, index_watch(index, found)->label);
}

/* Shrinks a range around an address until no edge of it is crossed. */
static void stop_at(struct range *range, uint64_t address, uint64_t edge)
{
	if (edge <= address)
		range->start = MAX(range->start, edge);
	else
		range->end = MIN(range->end, edge);
}

/* Answers for an address that is in no chunk. The extent is the range that gets the same answer. */
static void resolve_between_chunks(const struct index *index, const struct epoch_record *heap,
				   uint64_t address, struct answer *answer)
{
	struct range gap = { index_vm(index)->heap_start, index_vm(index)->heap_end };
	uint32_t chunk = find_floor(index, SECTION_CHUNKS, heap->first_chunk, heap->chunk_count,
				    sizeof(uint64_t), address);
	uint32_t space = find_floor(index, SECTION_SPACES, heap->first_space, heap->space_count,
				    sizeof(uint64_t), address);
	uint32_t next_chunk = chunk == NO_ID ? heap->first_chunk : chunk + 1;
	uint32_t next_space = space == NO_ID ? heap->first_space : space + 1;
	if (chunk != NO_ID)
		stop_at(&gap, address, index_chunk(index, chunk)->end);
	if (next_chunk - heap->first_chunk < heap->chunk_count)
		stop_at(&gap, address, index_chunk(index, next_chunk)->start);
	if (next_space - heap->first_space < heap->space_count)
		stop_at(&gap, address, index_space(index, next_space)->start);
	if (space != NO_ID) {
		const struct space_record *record = index_space(index, space);
		stop_at(&gap, address, record->start);
		stop_at(&gap, address, record->end);
		answer->name = address < record->end ? index_string(index, record->name) : NULL;
	}
	uint64_t view = answer->address - address;
	answer->extent = (struct range){ gap.start + view, gap.end + view };
}

void resolve_heap(const struct index *index, uint64_t address, uint32_t epoch,
		  struct answer *answer)
{
	answer->kind = KIND_HEAP;
	const struct epoch_record *heap = index_epoch(index, epoch);
	if (heap->phase == PHASE_AGENT || heap->phase == PHASE_COLLECTOR) {
		*answer = answer_for_actor(answer->address, heap->phase);
		return;
	}
	if (resolve_in_chunks(index, epoch, address, answer)) {
		if (answer->kind == KIND_OBJECT)
			answer->label = find_label(index, heap->number, answer->extent.start);
		return;
	}
	resolve_between_chunks(index, heap, address, answer);
	if (heap->unknown_reason)
		answer_unsure(answer, STATUS_UNKNOWN, index_string(index, heap->unknown_reason));
	else
		answer->what = "free";
}
