/* Chooses the best source of each module's symbols and lines, and hands them to the model. */
#include <errno.h>

#include "base/cleanup.h"
#include "core/core.h"
#include "core/debug_file.h"
#include "core/state.h"

static void load_module(struct native_tables *tables, const struct module *module,
			const struct core *core)
{
	const struct memory *memory = &core->space.memory;
	/* Only errno tells whether libelf and libdw found no symbols or ran out of memory. */
	errno = 0;
	bool has_file = module->file && mapped_file_open(module->file);
	Elf *own = has_file ? elf_from_descriptor(module->file->fd) : NULL;
	Elf *debug = debug_file_open(&core->files.where, module, memory, own);

	AUTO(symbol_table_free)
	struct symbol_table symbols = symbol_table_from_elf(debug, SHT_SYMTAB);
	if (!symbols.count)
		symbols = symbol_table_from_elf(own, SHT_SYMTAB);
	if (!symbols.count) {
		tables->lacks_file = module->file && !has_file;
		symbols = symbol_table_from_elf(own, SHT_DYNSYM);
	}
	if (!symbols.count)
		symbols = module_dynamic_symbols(module, memory);
	native_read_symbols(tables, module, &symbols);
	native_name_jump_targets(tables, module, core->dump.arch, memory);

	native_read_lines(tables, module, debug);
	if (!tables->lines.count)
		native_read_lines(tables, module, own);
	tables->symbols.failed |= errno == ENOMEM;
	elf_end(debug);
	elf_end(own);
}

static bool holds_any(const struct module *module, const uint64_t *addresses, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (range_contains(module->range, addresses[i]))
			return true;
	return false;
}

void core_load_symbols(struct core *core, const uint64_t *addresses, size_t address_count)
{
	if (core->natives.count || !VECTOR_APPEND(&core->natives, NULL, core->modules.count))
		return;
	for (size_t i = 0; i < core->modules.count; i++) {
		const struct module *module = &core->modules.items[i];
		if (!addresses || holds_any(module, addresses, address_count))
			load_module(&core->natives.items[i], module, core);
	}
}

/*
 * Adds a block of strings at once and returns where it starts. Nothing compares these strings by
 * id, and interning 70,000 names would cost more than reading them did.
 */
static string_id add_text(struct model *model, const char *text, size_t size)
{
	size_t start = model->strings.text.count;
	model->strings.text.failed |= start + size >= NO_ID;
	if (size)
		VECTOR_APPEND(&model->strings.text, text, size);
	return (string_id)start;
}

static void add_tables(struct model *model, struct module_record *record,
		       const struct native_tables *tables)
{
	record->first_symbol = model->symbols.count;
	record->symbol_count = tables->symbols.count;
	string_id names = add_text(model, tables->names.items, tables->names.count);
	struct symbol_record *symbols =
		VECTOR_APPEND(&model->symbols, tables->symbols.items, tables->symbols.count);
	for (size_t i = 0; symbols && i < tables->symbols.count; i++)
		symbols[i].name += names;

	record->first_line = model->native_lines.count;
	record->line_count = tables->lines.count;
	string_id paths = add_text(model, tables->paths.text.items, tables->paths.text.count);
	struct native_line_record *lines =
		VECTOR_APPEND(&model->native_lines, tables->lines.items, tables->lines.count);
	for (size_t i = 0; lines && i < tables->lines.count; i++)
		lines[i].file += lines[i].file ? paths : 0;

	model->failed |= tables->symbols.failed || tables->names.failed || tables->lines.failed ||
			 tables->paths.text.failed;
}

void core_describe_symbols(struct core *core, struct model *model)
{
	model->failed |= core->natives.failed;
	for (size_t i = 0; i < core->natives.count; i++) {
		const struct module *module = &core->modules.items[i];
		struct native_tables *tables = &core->natives.items[i];
		if (module->id < model->modules.count)
			add_tables(model, &model->modules.items[module->id], tables);
		if (tables->symbols.count && module->file && module->file->state == FILE_UNVERIFIED)
			model_note(
				model, NOTE_WARNING, PART_NATIVE,
				"the input has no build ids of some libraries; their symbols come "
				"from files that match its mappings but may be of another build");
		if (tables->lacks_file && module->path[0] != '[')
			model_note(model, NOTE_WARNING, PART_NATIVE,
				   "%s %s, so %s of its symbols are known", module->path,
				   mapped_file_problem(module->file),
				   tables->symbols.count ? "only the exported ones" : "none");
		native_tables_free(tables);
	}
}
