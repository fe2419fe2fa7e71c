#include "query/instances.h"

static struct instance describe(const struct index *index, const struct heap_item *item,
				const char *space)
{
	const struct class_record *class = index_class(index, shape_class(item->shape));
	struct instance instance = {
		.address = item->range.start,
		.size = item->range.end - item->range.start,
		.space = space,
		.class_name = index_string(index, class->name),
		.length = -1,
	};
	if (class->element_size) {
		uint64_t overhead = (uint64_t) class->size + shape_detail(item->shape);
		if (overhead > instance.size)
			index_mark_damaged(index);
		instance.length = (int64_t)((instance.size - overhead) / class->element_size);
	}
	return instance;
}

static bool is_wanted(const struct id_map *wanted, uint64_t shape)
{
	return shape_is_object(shape) && id_map_get(wanted, shape_class(shape)) != NO_ID;
}

/* The chunk's palette counts its objects by class, so reading stops after the last wanted one. */
static bool visit_chunk(const struct index *index, const struct chunk_record *record,
			const struct id_map *wanted, instance_visitor *visit, void *context)
{
	struct chunk chunk;
	if (!index_chunk_data(index, record, &chunk))
		return false;
	uint64_t left = 0;
	for (unsigned i = 0; i < chunk.header.palette_count; i++) {
		if (is_wanted(wanted, chunk.palette[i].shape))
			left += chunk.palette[i].count;
	}

	const char *space = index_string(index, record->space);
	struct heap_item item = { 0 };
	while (left) {
		if (!chunk_next(&chunk, &item)) {
			index_mark_damaged(index);
			return false;
		}
		if (!is_wanted(wanted, item.shape))
			continue;
		struct instance instance = describe(index, &item, space);
		if (!visit(&instance, context))
			return false;
		left--;
	}
	return true;
}

struct error *visit_instances(const struct index *index, uint32_t epoch,
			      const struct class_matches *classes, instance_visitor *visit,
			      void *context)
{
	AUTO(id_map_free) struct id_map wanted = { 0 };
	VECTOR_FOR_EACH(class, classes)
		id_map_visit(&wanted, class->id);
	if (wanted.failed)
		return error_out_of_memory();
	const struct epoch_record *heap = index_epoch(index, epoch);
	for (uint64_t i = 0; i < heap->chunk_count; i++) {
		if (!visit_chunk(index, index_chunk(index, heap->first_chunk + i), &wanted, visit,
				 context))
			break;
	}
	return NULL;
}
