#include "query/census.h"

#include "base/cleanup.h"

static void count_chunk(const struct index *index, const struct chunk *chunk, struct census *census)
{
	for (unsigned i = 0; i < chunk->header.palette_count; i++) {
		const struct palette_entry *entry = &chunk->palette[i];
		uint64_t bytes = entry->words * HEAP_WORD;
		if (shape_kind(entry->shape) == ITEM_UNPARSED)
			census->unparsed += bytes;
		if (!shape_is_object(entry->shape))
			continue;
		if (shape_class(entry->shape) >= census->classes.count) {
			index_mark_damaged(index);
			return;
		}
		census_count(census, shape_class(entry->shape), entry->count, bytes);
	}
}

static int compare_totals(const void *left, const void *right)
{
	const struct class_total *a = left, *b = right;
	if (a->bytes != b->bytes)
		return COMPARE(b->bytes, a->bytes);
	int by_name = strcmp(a->name, b->name);
	return by_name ? by_name : COMPARE(a->klass, b->klass);
}

/* Until here, a class's total lies at its id. */
void census_rank(const struct index *index, struct census *census)
{
	size_t kept = 0;
	for (size_t id = 0; id < census->classes.count; id++) {
		struct class_total total = census->classes.items[id];
		if (!total.instances)
			continue;
		const struct class_record *class = index_class(index, id);
		total.name = index_string(index, class->name);
		total.id = id;
		total.klass = class->address;
		census->classes.items[kept++] = total;
	}
	census->classes.count = kept;
	VECTOR_SORT(&census->classes, compare_totals);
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
			 struct census *census)
{
	AUTO(id_map_free) struct id_map by_name = { 0 };
	const struct space_record *spaces =
		index_records(index, SECTION_SPACES, epoch->first_space, epoch->space_count);
	for (uint32_t i = 0; spaces && i < epoch->space_count; i++) {
		uint32_t id = id_map_get(&by_name, spaces[i].name);
		if (id == NO_ID) {
			id = census->spaces.count;
			id_map_put(&by_name, spaces[i].name, id);
			VECTOR_PUSH(&census->spaces,
				    { .name = index_string(index, spaces[i].name) });
		}
		if (by_name.failed || census->spaces.failed ||
		    !add_space(&census->spaces.items[id], &spaces[i]))
			return false;
	}
	return true;
}

struct error *census_take(const struct index *index, uint32_t epoch, struct census *census)
{
	const struct epoch_record *heap = index_epoch(index, epoch);
	/* Where only some spaces are lost, a note says so and the rest are counted. */
	if (heap->unknown_reason && !heap->chunk_count)
		census->unknown_reason = index_string(index, heap->unknown_reason);
	if (!VECTOR_APPEND(&census->classes, NULL, index_count(index, SECTION_CLASSES)) ||
	    !count_spaces(index, heap, census))
		return error_out_of_memory();

	struct chunk chunk;
	for (uint64_t i = 0; i < heap->chunk_count; i++) {
		if (!index_chunk_data(index, index_chunk(index, heap->first_chunk + i), &chunk))
			break;
		count_chunk(index, &chunk, census);
	}
	census_rank(index, census);
	return NULL;
}

void census_recount(const struct index *index, struct census *census)
{
	/* It has room for every class already. */
	census->objects = census->used = census->classes.count = 0;
	VECTOR_APPEND(&census->classes, NULL, index_count(index, SECTION_CLASSES));
}

void census_free(struct census *census)
{
	VECTOR_FOR_EACH(space, &census->spaces)
		vector_free(&space->ranges);
	vector_free(&census->spaces);
	vector_free(&census->classes);
}
