/* What lets the analyzer name native code, and read a core that lacks libjvm's constants. */
#include <dlfcn.h>
#include <elf.h>

#include "agent/logs.h"

uint64_t exported_symbol(void *context, const char *name)
{
	struct recorder *recorder = context;
	struct saved_symbol symbol = { (uintptr_t)dlsym(recorder->libjvm, name),
				       model_string(&recorder->model, name), 0 };
	sidecar_put(&recorder->writer, ENTRY_SYMBOL, &symbol, sizeof(symbol));
	return symbol.address;
}

void log_pages(struct recorder *recorder)
{
	struct own_memory *own = &recorder->own;
	while (own->unsaved_pages.count) {
		struct saved_page page = {
			.address = own->unsaved_pages.items[--own->unsaved_pages.count]
		};
		if (own_memory_copy_page(own, page.address, page.bytes))
			sidecar_put(&recorder->writer, ENTRY_PAGE, &page, sizeof(page));
	}
}

/* A library's first page identifies its build. Other files are not saved: they may be user data. */
static bool starts_library(const struct own_memory *own, size_t i)
{
	const struct mapping_record *mappings = own->mappings.items;
	uint8_t page[SAVED_PAGE_SIZE];
	return !mappings[i].offset && id_map_get(&own->code_paths, mappings[i].path) != NO_ID &&
	       own_memory_copy_page(own, mappings[i].range.start, page) &&
	       !memcmp(page, ELFMAG, SELFMAG);
}

void log_mappings(struct recorder *recorder)
{
	struct own_memory *own = &recorder->own;
	/* Anonymous mappings split and join all the time; only a change in their total counts. */
	uint64_t hash = 0;
	VECTOR_FOR_EACH(mapping, &own->mappings)
		hash += mapping->range.end - mapping->range.start +
			(mapping->path ? hash_u64(mapping->range.start) : 0);
	if (hash == recorder->mappings_hash)
		return;
	recorder->mappings_hash = hash;
	sidecar_put(&recorder->writer, ENTRY_MAPPINGS, own->mappings.items,
		    own->mappings.count * sizeof(struct mapping_record));
	for (size_t i = 0; i < own->mappings.count; i++) {
		uint64_t start = own->mappings.items[i].range.start;
		if (own->rights.items[i] && id_map_get(&own->wanted_pages, start) == NO_ID &&
		    starts_library(own, i) && id_map_visit(&own->wanted_pages, start))
			VECTOR_PUSH(&own->unsaved_pages, start);
	}
}
