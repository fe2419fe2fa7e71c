#include "target/saved_image.h"

static struct span view_written(const struct memory *memory, uint64_t address)
{
	const struct memory *core = ((const struct saved_image *)memory)->core;
	return core->view_written(core, address);
}

static struct span view(const struct memory *memory, uint64_t address)
{
	const struct saved_image *saved = (const struct saved_image *)memory;
	const struct process_map *process = saved->process;
	struct span held = view_written(memory, address);
	uint64_t offset = address % SAVED_PAGE_SIZE, start = address - offset;
	if (held.bytes)
		return held;
	const struct saved_page *pages = process->pages.items;
	size_t found = FIRST_INDEX_WHERE(i, process->pages.count, pages[i].address >= start);
	return found < process->pages.count && pages[found].address == start
		       ? (struct span){ pages[found].bytes + offset, SAVED_PAGE_SIZE - offset }
		       : memory_view(saved->core, address);
}

static uint64_t exported_symbol(void *context, const char *name)
{
	const struct saved_image *saved = context;
	VECTOR_FOR_EACH(symbol, &saved->process->symbols)
		if (!strcmp(model_text(saved->model, symbol->name), name))
			return symbol->address;
	return 0;
}

void saved_image_init(struct saved_image *saved, const struct memory *core,
		      const struct process_map *process, const struct model *model)
{
	*saved = (struct saved_image){ { view, view_written },
				       core,
				       process,
				       model,
				       { .arch = model_arch(model),
					 .memory = &saved->memory,
					 .exported_symbol = exported_symbol,
					 .context = saved } };
}
