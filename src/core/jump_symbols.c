/*
 * In a stripped musl, the exported free, malloc and others are one jump each, to a function that
 * has no symbol. That function is all there is to them, so it gets their name.
 */
#include "base/cleanup.h"
#include "core/code_walk.h"
#include "core/native_tables.h"

static bool is_musl(const struct module *module)
{
	const char *name = basename(module->path);
	return !strcmp(name, "libc.so") || !strncmp(name, "ld-musl-", strlen("ld-musl-"));
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol_record *a = left, *b = right;
	return COMPARE(a->offset, b->offset);
}

void native_name_jump_targets(struct native_tables *tables, const struct module *module,
			      const struct arch *arch, const struct memory *memory)
{
	if (!is_musl(module))
		return;
	AUTO(vector_free) struct function_starts starts = { 0 };
	AUTO(id_map_free) struct id_map named = { 0 };
	find_function_starts(&starts, arch, memory, module);
	uint64_t base = module->range.start;
	VECTOR_FOR_EACH(symbol, &tables->symbols)
		id_map_visit(&named, base + symbol->offset);
	for (size_t i = 0, count = tables->symbols.count; i < count; i++) {
		struct symbol_record symbol = tables->symbols.items[i];
		struct code_step jump;
		if (!arch->read_step(memory, base + symbol.offset, &jump) ||
		    jump.flow != STEP_JUMPS || jump.size != symbol.size ||
		    !range_contains(module->range, jump.target))
			continue;
		struct range body = function_around(&starts, jump.target);
		if (body.start == jump.target && id_map_visit(&named, body.start))
			VECTOR_PUSH(&tables->symbols,
				    { body.start - base, body.end - body.start, symbol.name });
	}
	VECTOR_SORT(&tables->symbols, compare_symbols);
	tables->symbols.failed |= starts.failed || named.failed;
}
