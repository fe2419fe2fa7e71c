/* The data of the page's pictures of memory. */
#include "hserr/words.h"
#include "query/names.h"
#include "view/label.h"
#include "view/page/data.h"

#define MAX_HEAP_CELLS 1024
#define MAX_CELLS_WITH_FREE 4096
#define MAX_GENERATION_SPACES 5
#define SMALLEST_CELL CHUNK_SPAN

typedef VECTOR(uint64_t) edge_list;

static int compare_edges(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Single blobs and structures are too fine for a picture of the whole. */
static bool is_area(enum region_type type)
{
	return type <= REGION_CODE_HEAP || type == REGION_METADATA_AREA || type == REGION_STACK ||
	       type == REGION_UNKNOWN_CODE || type == REGION_MODULE_START;
}

struct area {
	struct range range;
	const char *kind; /* NULL for what is not mapped */
	const char *name;
};

/* Without the JVM's own records, an answer's kind is only what the memory may be. */
static bool is_guess(const struct index *index, const struct answer *answer)
{
	return answer->status == STATUS_UNKNOWN && answer->kind != KIND_UNMAPPED &&
	       !index_vm(index)->feature && !(index_vm(index)->traits & VM_FROM_LOG);
}

/* A sidecar's library is only a mapped file where it cannot be read. */
static bool is_library(const struct answer *answer)
{
	const char *name = file_name_of(answer->module), *dot = strrchr(name, '.');
	return !answer->what || strstr(name, ".so.") || (dot && !strcmp(dot, ".so"));
}

static struct area area_at(const struct index *index, uint32_t epoch, struct range range)
{
	struct answer answer;
	resolve(index, range.start, epoch, &answer);
	if (is_guess(index, &answer))
		return (struct area){ range, "unknown", answer.reason };
	switch (answer.kind) {
	case KIND_OBJECT:
	case KIND_HEAP:
		return (struct area){ range, "heap", "Java heap" };
	case KIND_COMPILED:
	case KIND_INTERPRETER:
	case KIND_STUB:
		return (struct area){ range, "code", "code cache" };
	case KIND_METADATA:
		return (struct area){ range, "metadata", "class metadata" };
	case KIND_GC:
		return (struct area){ range, "collector", answer.what };
	case KIND_STACK:
		return (struct area){ range, "stack",
				      index_string(index,
						   index_thread(index, answer.thread)->name) };
	case KIND_NATIVE:
		return (struct area){ range,
				      !answer.module        ? "anonymous"
				      : is_library(&answer) ? "library"
							    : "file",
				      file_name_of(answer.module) };
	default:
		return (struct area){ .range = range };
	}
}

/* Rows: start, size, kind, name. */
static void add_area(struct page_list *list, const struct area *area, uint64_t *total)
{
	*total += area->kind != NULL;
	if (!area->kind || !list_row(list))
		return;
	text_address(list->text, "\"", area->range.start);
	text_number(list->text, "\",", area->range.end - area->range.start);
	cell_text(list->text, area->kind);
	cell_text(list->text, area->name);
	text_char(list->text, ']');
}

void add_address_space(struct text *text, const struct index *index, uint32_t epoch)
{
	AUTO(vector_free) edge_list edges = { 0 };
	VECTOR_PUSH(&edges, index_vm(index)->heap_start);
	VECTOR_PUSH(&edges, index_vm(index)->heap_end);
	for (size_t id = 0; id < index_count(index, SECTION_REGIONS); id++) {
		const struct region_record *region = index_region(index, id);
		if (is_area(region->type) && region->first_epoch <= epoch &&
		    epoch <= region->last_epoch)
			VECTOR_APPEND(&edges, ((uint64_t[]){ region->start, region->end }), 2);
	}
	VECTOR_SORT(&edges, compare_edges);
	text->failed |= edges.failed;
	struct page_list list = list_begin(text, "areas");
	struct area pending = { 0 };
	uint64_t total = 0;
	for (size_t i = 1; i < edges.count; i++) {
		if (edges.items[i - 1] == edges.items[i])
			continue;
		struct area next =
			area_at(index, epoch, (struct range){ edges.items[i - 1], edges.items[i] });
		if (next.kind && pending.kind && !strcmp(next.kind, pending.kind) &&
		    !strcmp(next.name ?: "", pending.name ?: "")) {
			pending.range.end = next.range.end;
		} else {
			add_area(&list, &pending, &total);
			pending = next;
		}
	}
	add_area(&list, &pending, &total);
	list_end(&list, "areas", total);
}

/* A part of a space, or several small spaces of one name. */
struct heap_cell {
	uint64_t start;
	uint64_t size;
	uint64_t used;
	const char *space;
	struct id_map places; /* in `shares`, by class */
	VECTOR(struct class_share {
		uint32_t class_id;
		uint64_t bytes;
	})
	shares;
};

static void add_share(struct heap_cell *cell, uint64_t shape, uint64_t bytes)
{
	if (!shape_is_object(shape))
		return;
	uint32_t place = id_map_get(&cell->places, shape_class(shape));
	if (place != NO_ID)
		cell->shares.items[place].bytes += bytes;
	else if (VECTOR_PUSH(&cell->shares, { shape_class(shape), bytes }))
		id_map_put(&cell->places, shape_class(shape), cell->shares.count - 1);
}

/* Whole chunks are known by their palettes; of any other, the items that reach into the range
 * count. */
static void add_objects(struct heap_cell *cell, const struct index *index, uint32_t epoch,
			struct range range)
{
	for (uint64_t address = range.start; address < range.end;) {
		const struct chunk_record *record = chunk_at(index, epoch, address);
		struct chunk chunk;
		if (!record || !index_chunk_data(index, record, &chunk))
			return;
		bool is_whole = record->start >= range.start && record->end <= range.end;
		for (unsigned i = 0; is_whole && i < chunk.header.palette_count; i++)
			add_share(cell, chunk.palette[i].shape, chunk.palette[i].words * HEAP_WORD);
		struct heap_item item;
		for (bool more = !is_whole && chunk_find(&chunk, address, &item);
		     more && item.range.start < range.end; more = chunk_next(&chunk, &item))
			add_share(cell, item.shape,
				  MIN(item.range.end, range.end) -
					  MAX(item.range.start, range.start));
		address = record->end;
	}
}

/* Rows: start, size, used, space, the class with most bytes, its bytes. */
static void end_cell(struct page_list *list, struct heap_cell *cell, const struct index *index)
{
	struct class_share most = { NO_ID, 0 };
	VECTOR_FOR_EACH(share, &cell->shares)
		most = share->bytes > most.bytes ? *share : most;
	if (cell->size && list_row(list)) {
		text_address(list->text, "\"", cell->start);
		text_number(list->text, "\",", cell->size);
		text_number(list->text, ",", cell->used);
		cell_text(list->text, cell->space);
		cell_text(list->text, class_name(index, most.class_id));
		text_number(list->text, ",", most.bytes);
		text_char(list->text, ']');
	}
	list->text->failed |= cell->shares.failed || cell->places.failed;
	cell->size = cell->used = cell->shares.count = 0;
	id_map_clear(&cell->places);
}

static bool has_regions(const struct index *index, size_t space_count)
{
	const char *gc = index_string(index, index_vm(index)->gc);
	return space_count > MAX_GENERATION_SPACES || !strcmp(gc, "G1") ||
	       !strcmp(gc, "Shenandoah") || !strcmp(gc, "ZGC");
}

/* Only regions in use are spaces. This is the rest, up to the heap's maximum. */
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

struct heap_picture {
	const struct index *index;
	uint32_t epoch;
	struct page_list list;
	uint64_t cell_size;
	uint64_t cell_count;
	struct heap_cell cell;
};

/* Names of the index are equal if their pointers are. */
static void add_space(struct heap_picture *picture, struct space_record space, const char *name)
{
	struct heap_cell *cell = &picture->cell;
	for (uint64_t start = space.start, end; start < space.end; start = end) {
		end = start + MIN(picture->cell_size, space.end - start);
		if (cell->size &&
		    (cell->space != name || cell->size + (end - start) > picture->cell_size))
			end_cell(&picture->list, cell, picture->index);
		picture->cell_count += !cell->size;
		cell->start = cell->size ? cell->start : start;
		cell->space = name;
		cell->size += end - start;
		cell->used += MIN(end, MAX(space.top, start)) - start;
		add_objects(cell, picture->index, picture->epoch,
			    (struct range){ start, MIN(end, space.top) });
	}
}

void add_heap_cells(struct text *text, const struct index *index, uint32_t epoch)
{
	const struct epoch_record *heap = index_epoch(index, epoch);
	const struct space_record *spaces =
		index_records(index, SECTION_SPACES, heap->first_space, heap->space_count);
	size_t count = spaces ? heap->space_count : 0;
	/* A space that is lost is not free. */
	uint64_t free_bytes = heap->unknown_reason ? 0 : free_region_bytes(index, spaces, count);
	struct heap_picture picture = { .index = index,
					.epoch = epoch,
					.cell_size = choose_cell_size(index, spaces, count,
								      free_bytes) };
	text_number(text, ",\"cell_size\":", picture.cell_size);
	picture.list = list_begin(text, "cells");
	for (size_t i = 0; i < count; i++)
		add_space(&picture, spaces[i], index_string(index, spaces[i].name));
	for (size_t i = 0; i <= count && free_bytes; i++) {
		uint64_t start = i ? spaces[i - 1].end : index_vm(index)->heap_start;
		uint64_t end = i < count ? spaces[i].start : index_vm(index)->heap_end;
		uint64_t size = MIN(end - MIN(start, end), free_bytes);
		add_space(&picture, (struct space_record){ start, start, start + size, 0, 0 },
			  "free");
		free_bytes -= size;
	}
	end_cell(&picture.list, &picture.cell, index);
	list_end(&picture.list, "cells", picture.cell_count);
	vector_free(&picture.cell.shares);
	id_map_free(&picture.cell.places);
}
