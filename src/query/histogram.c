#include "query/histogram.h"

#include "base/cleanup.h"

static void count_chunk(const struct index *index, const struct chunk *chunk,
			struct histogram *histogram)
{
	for (unsigned i = 0; i < chunk->header.palette_count; i++) {
		const struct palette_entry *entry = &chunk->palette[i];
		uint64_t bytes = entry->words * HEAP_WORD;
		if (shape_kind(entry->shape) == ITEM_UNPARSED)
			histogram->unparsed += bytes;
		if (!shape_is_object(entry->shape))
			continue;
		if (shape_class(entry->shape) >= histogram->classes.count) {
			index_mark_damaged(index);
			return;
		}
		histogram_count(histogram, shape_class(entry->shape), entry->count, bytes);
	}
}

static int compare_totals(const void *left, const void *right)
{
	const struct class_total *a = left, *b = right;
	if (a->retained != b->retained)
		return COMPARE(b->retained, a->retained);
	if (a->bytes != b->bytes)
		return COMPARE(b->bytes, a->bytes);
	int by_name = strcmp(a->name, b->name);
	return by_name ? by_name : COMPARE(a->klass, b->klass);
}

/* While objects are counted, `classes` is indexed by class id. Ranking compacts and sorts it. */
void histogram_rank(const struct index *index, struct histogram *histogram)
{
	size_t kept = 0;
	for (size_t id = 0; id < histogram->classes.count; id++) {
		struct class_total total = histogram->classes.items[id];
		if (!total.instances)
			continue;
		const struct class_record *class = index_class(index, id);
		total.name = index_string(index, class->name);
		total.id = id;
		total.klass = class->address;
		total.loader = label_of_loader(index, loader_of_class(index, id));
		if (histogram->is_earlier)
			total.loader.object = 0;
		histogram->classes.items[kept++] = total;
	}
	histogram->classes.count = kept;
	VECTOR_SORT(&histogram->classes, compare_totals);
}

static bool add_space(struct space_total *total, const struct space_record *space)
{
	total->used += space->top - space->start;
	total->capacity += space->end - space->start;
	struct range *last =
		total->ranges.count ? &total->ranges.items[total->ranges.count - 1] : NULL;
	if (last && last->end == space->start)
		last->end = space->end;
	else
		VECTOR_PUSH(&total->ranges, { space->start, space->end });
	return !total->ranges.failed;
}

static bool count_spaces(const struct index *index, const struct epoch_record *epoch,
			 struct histogram *histogram)
{
	AUTO(id_map_free) struct id_map by_name = { 0 };
	const struct space_record *spaces =
		index_records(index, SECTION_SPACES, epoch->first_space, epoch->space_count);
	for (uint32_t i = 0; spaces && i < epoch->space_count; i++) {
		uint32_t id = id_map_get(&by_name, spaces[i].name);
		if (id == NO_ID) {
			id = histogram->spaces.count;
			id_map_put(&by_name, spaces[i].name, id);
			VECTOR_PUSH(&histogram->spaces,
				    { .name = index_string(index, spaces[i].name) });
		}
		if (by_name.failed || histogram->spaces.failed ||
		    !add_space(&histogram->spaces.items[id], &spaces[i]))
			return false;
	}
	return true;
}

struct error *histogram_take(const struct index *index, uint32_t epoch, struct histogram *histogram)
{
	const struct epoch_record *heap = index_epoch(index, epoch);
	histogram->is_earlier = heap->number != epoch_number(index, LAST_EPOCH);
	/* Where only some spaces are lost, a note says so and the rest are counted. */
	if (heap->unknown_reason && !heap->chunk_count)
		histogram->unknown_reason = index_string(index, heap->unknown_reason);
	if (!VECTOR_APPEND(&histogram->classes, NULL, index_count(index, SECTION_CLASSES)) ||
	    !count_spaces(index, heap, histogram))
		return error_out_of_memory();

	struct chunk chunk;
	for (uint64_t i = 0; i < heap->chunk_count; i++) {
		if (!index_chunk_data(index, index_chunk(index, heap->first_chunk + i), &chunk))
			break;
		count_chunk(index, &chunk, histogram);
	}
	histogram_rank(index, histogram);
	return NULL;
}

void histogram_recount(const struct index *index, struct histogram *histogram)
{
	/* The vector once held every class, so growing it again cannot fail. */
	histogram->objects = histogram->used = histogram->classes.count = 0;
	VECTOR_APPEND(&histogram->classes, NULL, index_count(index, SECTION_CLASSES));
}

void histogram_free(struct histogram *histogram)
{
	VECTOR_FOR_EACH(space, &histogram->spaces)
		vector_free(&space->ranges);
	vector_free(&histogram->spaces);
	vector_free(&histogram->classes);
}
