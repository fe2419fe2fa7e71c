/* A module's symbols and lines as the model wants them, built apart from the model. */
#pragma once

#include "core/module.h"
#include "model/records.h"

/* For one module. Names in ELF may overlap, so a small damaged table could name far more. */
#define MAX_NATIVE_NAMES GIB

/* Zeroed tables are empty. */
struct native_tables {
	VECTOR(struct symbol_record) symbols; /* names are offsets in `names` */
	VECTOR(char) names;
	VECTOR(struct native_line_record) lines; /* files are in `paths` */
	struct string_pool paths;
	bool lacks_file; /* so at most the exported symbols are known */
};

/* Keeps one symbol for each address, and none that lies inside another. */
void native_read_symbols(struct native_tables *tables, const struct module *module,
			 const struct symbol_table *symbols);

/* Adds to those symbols, if the module is a stripped musl. */
void native_name_jump_targets(struct native_tables *tables, const struct module *module,
			      const struct arch *arch, const struct memory *memory);

/* Call it after native_read_symbols(). The file, which may be NULL, is of no use afterwards. */
void native_read_lines(struct native_tables *tables, const struct module *module, Elf *elf);

static inline void native_tables_free(struct native_tables *tables)
{
	vector_free(&tables->symbols);
	vector_free(&tables->names);
	vector_free(&tables->lines);
	string_pool_free(&tables->paths);
}
