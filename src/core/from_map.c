/* A core that holds next to nothing: what a sidecar recorded of the process. */
#include <elf.h>

#include "core/dump.h"

static void add_segment(struct dump *dump, struct range range, const uint8_t *bytes)
{
	uint64_t held = bytes ? range.end - range.start : 0;
	if (range.start < range.end)
		VECTOR_PUSH(&dump->segments, { range, bytes, held, held, PF_R });
}

/* Splits a mapping at its saved pages, and moves `next_page` past all that start before its end. */
static void add_mapping(struct dump *dump, struct range range, const struct process_map *map,
			size_t *next_page)
{
	for (; *next_page < map->pages.count && map->pages.items[*next_page].address < range.end;
	     ++*next_page) {
		const struct saved_page *page = &map->pages.items[*next_page];
		if (page->address < range.start || range.end - page->address < SAVED_PAGE_SIZE)
			continue;
		add_segment(dump, (struct range){ range.start, page->address }, NULL);
		range.start = page->address + SAVED_PAGE_SIZE;
		add_segment(dump, (struct range){ page->address, range.start }, page->bytes);
	}
	add_segment(dump, range, NULL);
}

struct error *dump_from_map(struct dump *dump, const struct process_map *map,
			    const struct model *model)
{
	size_t next_page = 0;
	dump->arch = model_arch(model);
	dump->pid = model->vm.pid;
	VECTOR_FOR_EACH(mapping, &map->mappings) {
		add_mapping(dump, mapping->range, map, &next_page);
		if (!mapping->path)
			continue;
		char *path = strdup(model_text(model, mapping->path));
		if (!path || !VECTOR_PUSH(&dump->made_names, path)) {
			free(path);
			return error_out_of_memory();
		}
		VECTOR_PUSH(&dump->mappings, { mapping->range, mapping->offset, path });
	}
	dump->page_size = dump_infer_page_size(dump);
	return dump->segments.failed || dump->mappings.failed ? error_out_of_memory() : NULL;
}
