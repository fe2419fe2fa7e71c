#include "query/heap_grid.h"

#include "index/resolve.h"
#include "index/resolve_heap.h"

#define MAX_HEAP_CELLS 1024
#define MAX_CELLS_WITH_FREE 4096
#define MAX_GENERATION_SPACES 5
#define SMALLEST_CELL CHUNK_SPAN

struct class_share {
	uint32_t class_id;
	uint64_t bytes;
};

struct grid_builder {
	const struct index *index;
	uint32_t epoch;
	struct heap_grid *grid;
	struct heap_cell cell;             /* being filled; its size is 0 before it begins */
	VECTOR(struct class_share) shares; /* of that cell */
	struct id_map places;              /* in `shares`, by class */
};

static void add_share(struct grid_builder *builder, uint64_t shape, uint64_t bytes)
{
	if (!shape_is_object(shape))
		return;
	uint32_t place = id_map_get(&builder->places, shape_class(shape));
	if (place != NO_ID)
		builder->shares.items[place].bytes += bytes;
	else if (VECTOR_PUSH(&builder->shares, { shape_class(shape), bytes }))
		id_map_put(&builder->places, shape_class(shape), builder->shares.count - 1);
}

/* Counts a chunk from its palette, but for the part of its last item that lies beyond `end`. */
static void add_chunk(struct grid_builder *builder, const struct chunk *chunk,
		      const struct heap_item *last, uint64_t end)
{
	uint64_t beyond = last->range.end - MIN(last->range.end, end);
	for (unsigned i = 0; i < chunk->header.palette_count; i++) {
		const struct palette_entry *entry = &chunk->palette[i];
		uint64_t bytes = entry->words * HEAP_WORD;
		add_share(builder, entry->shape,
			  entry->shape == last->shape ? bytes - MIN(bytes, beyond) : bytes);
	}
}

static void add_objects(struct grid_builder *builder, struct range range)
{
	for (uint64_t address = range.start; address < range.end;) {
		const struct chunk_record *record =
			chunk_at(builder->index, builder->epoch, address);
		struct chunk chunk;
		struct heap_item item;
		if (!record || !index_chunk_data(builder->index, record, &chunk))
			return;
		bool starts_all_within = record->start >= range.start &&
					 chunk_find(&chunk, record->end - 1, &item) &&
					 item.range.start < range.end;
		if (starts_all_within)
			add_chunk(builder, &chunk, &item, range.end);
		for (bool more = !starts_all_within && chunk_find(&chunk, address, &item);
		     more && item.range.start < range.end; more = chunk_next(&chunk, &item))
			add_share(builder, item.shape,
				  MIN(item.range.end, range.end) -
					  MAX(item.range.start, range.start));
		address = record->end;
	}
}

static void end_cell(struct grid_builder *builder)
{
	struct heap_cell *cell = &builder->cell;
	cell->top_class = NO_ID;
	VECTOR_FOR_EACH(share, &builder->shares) {
		if (share->bytes > cell->top_bytes) {
			cell->top_class = share->class_id;
			cell->top_bytes = share->bytes;
		}
	}
	if (cell->size)
		VECTOR_PUSH(builder->grid, *cell);
	builder->grid->failed |= builder->shares.failed || builder->places.failed;
	*cell = (struct heap_cell){ 0 };
	builder->shares.count = 0;
	id_map_clear(&builder->places);
}

static bool has_regions(const struct index *index, size_t space_count)
{
	const char *gc = index_string(index, index_vm(index)->gc);
	return space_count > MAX_GENERATION_SPACES || !strcmp(gc, "G1") ||
	       !strcmp(gc, "Shenandoah") || !strcmp(gc, "ZGC");
}

/* Only the regions in use are recorded as spaces. Gives the bytes left up to the heap's maximum. */
static uint64_t free_region_bytes(const struct index *index, const struct space_record *spaces,
				  size_t count)
{
	const struct vm_record *vm = index_vm(index);
	if (!count || !has_regions(index, count) || vm->traits & VM_FROM_LOG)
		return 0;
	/* ZGC reserves many times as much as it may use. */
	const char *maximum = index_flag_value(index, "MaxHeapSize");
	uint64_t left = MIN(vm->heap_end - vm->heap_start,
			    maximum ? strtoull(maximum, NULL, 10) : UINT64_MAX);
	for (size_t i = 0; i < count; i++)
		left -= MIN(left, spaces[i].end - spaces[i].start);
	return left;
}

/* A collector's own regions, which are a power of two in size, are not split. */
static uint64_t choose_cell_size(const struct index *index, const struct space_record *spaces,
				 size_t count, uint64_t free_bytes)
{
	uint64_t total = 0, smallest = UINT64_MAX;
	for (size_t i = 0; i < count; i++) {
		total += MIN(spaces[i].end - spaces[i].start, UINT64_MAX / count);
		smallest = MIN(smallest, spaces[i].end - spaces[i].start);
	}
	uint64_t size = count && has_regions(index, count) && powerof2(smallest)
				? MAX(smallest, SMALLEST_CELL)
				: SMALLEST_CELL;
	while (total / size > MAX_HEAP_CELLS || free_bytes / size > MAX_CELLS_WITH_FREE)
		size *= 2;
	return size;
}

/* The index holds each string once, so names are compared by their pointers. */
static void add_space(struct grid_builder *builder, struct space_record space, const char *name)
{
	struct heap_cell *cell = &builder->cell;
	uint64_t cell_size = builder->grid->cell_size;
	for (uint64_t start = space.start, end; start < space.end; start = end) {
		/* A cell that ends where chunks do is counted without a look at its objects. */
		end = start + MIN(cell_size - start % CHUNK_SPAN, space.end - start);
		if (cell->size && (cell->space != name || cell->size + (end - start) > cell_size))
			end_cell(builder);
		cell->start = cell->size ? cell->start : start;
		cell->space = name;
		cell->size += end - start;
		cell->used += MIN(end, MAX(space.top, start)) - start;
		add_objects(builder, (struct range){ start, MIN(end, space.top) });
	}
}

void read_heap_grid(const struct index *index, uint32_t epoch, struct heap_grid *grid)
{
	const struct epoch_record *heap = index_epoch(index, epoch);
	const struct space_record *spaces =
		index_records(index, SECTION_SPACES, heap->first_space, heap->space_count);
	size_t count = spaces ? heap->space_count : 0;
	/* If some spaces could not be read, the gaps between the others may not be free. */
	uint64_t free_bytes = heap->unknown_reason ? 0 : free_region_bytes(index, spaces, count);
	grid->cell_size = choose_cell_size(index, spaces, count, free_bytes);
	struct grid_builder builder = { .index = index, .epoch = epoch, .grid = grid };
	for (size_t i = 0; i < count; i++)
		add_space(&builder, spaces[i], index_string(index, spaces[i].name));
	for (size_t i = 0; i <= count && free_bytes; i++) {
		uint64_t start = i ? spaces[i - 1].end : index_vm(index)->heap_start;
		uint64_t end = i < count ? spaces[i].start : index_vm(index)->heap_end;
		uint64_t size = MIN(end - MIN(start, end), free_bytes);
		add_space(&builder, (struct space_record){ start, start, start + size, 0, 0 },
			  "free");
		free_bytes -= size;
	}
	end_cell(&builder);
	vector_free(&builder.shares);
	id_map_free(&builder.places);
}
