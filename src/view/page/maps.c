#include "view/page/maps.h"

#include "query/address_space.h"
#include "query/heap_grid.h"
#include "query/names.h"
#include "view/page/lists.h"

/* Rows: start, size, kind, name. */
void page_areas(struct emitter *out, const struct index *index, uint32_t epoch)
{
	static const struct {
		const char *kind;
		const char *name; /* for the kinds whose areas have none */
	} words[] = {
		[AREA_UNKNOWN] = { "unknown" },
		[AREA_HEAP] = { "heap", "Java heap" },
		[AREA_CODE] = { "code", "code cache" },
		[AREA_METADATA] = { "metadata", "class metadata" },
		[AREA_COLLECTOR] = { "collector" },
		[AREA_STACK] = { "stack" },
		[AREA_LIBRARY] = { "library" },
		[AREA_FILE] = { "file" },
		[AREA_ANONYMOUS] = { "anonymous" },
	};
	AUTO(vector_free) struct area_list areas = { 0 };
	list_areas(index, epoch, &areas);
	out->text->failed |= areas.failed;
	struct page_list list = list_begin(out, "areas");
	VECTOR_FOR_EACH(area, &areas) {
		if (!list_row(&list))
			break;
		emit_address(out, NULL, area->range.start);
		emit_number(out, NULL, area->range.end - area->range.start);
		emit_string(out, NULL, words[area->kind].kind);
		page_string(out, NULL, area->name ?: words[area->kind].name);
		emit_array_end(out);
	}
	list_end(&list, areas.count);
}

/* Rows: start, size, used, space, the class with most bytes, its bytes. */
void page_heap_grid(struct emitter *out, const struct index *index, uint32_t epoch)
{
	AUTO(vector_free) struct heap_grid grid = { 0 };
	read_heap_grid(index, epoch, &grid);
	out->text->failed |= grid.failed;
	emit_number(out, "cell_size", grid.cell_size);
	struct page_list list = list_begin(out, "cells");
	VECTOR_FOR_EACH(cell, &grid) {
		if (!list_row(&list))
			break;
		emit_address(out, NULL, cell->start);
		emit_number(out, NULL, cell->size);
		emit_number(out, NULL, cell->used);
		page_string(out, NULL, cell->space);
		page_string(out, NULL, class_name(index, cell->top_class));
		emit_number(out, NULL, cell->top_bytes);
		emit_array_end(out);
	}
	list_end(&list, grid.count);
}
