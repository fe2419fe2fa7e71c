/* The programs and libraries that the process had loaded, as their images in memory tell. */
#pragma once

#include <elfutils/libdw.h>

#include "core/address_space.h"
#include "core/symbol_table.h"

#define MAX_BUILD_ID 64

/* A module's call frame information, opened when a stack first passes through it. */
struct unwind_table {
	bool tried;
	char *image; /* a copy from memory, where its file is gone */
	Elf *elf;
	Dwarf_CFI *cfi;
};

struct module {
	struct range range; /* from its first byte to the end of its last page */
	const char *path;
	struct mapped_file *file; /* NULL for the vdso */
	uint64_t bias;            /* added to the addresses in its file */
	VECTOR(Elf64_Phdr) headers;
	uint32_t id; /* in the model, once it is described */
	struct unwind_table unwind;
};

struct build_id {
	uint8_t bytes[MAX_BUILD_ID];
	size_t size; /* 0 if there is none */
};

typedef VECTOR(struct module) module_list;

/* Fills an empty list, in ascending order. False if memory ran out. */
bool modules_find(module_list *modules, struct file_set *files, const struct memory *memory);
void modules_free(module_list *modules);

/* Turns an address in the module's file into an offset from its first byte. */
static inline uint64_t module_offset(const struct module *module, uint64_t file_address)
{
	return file_address + module->bias - module->range.start;
}

/* The first program header of this type, or NULL. */
const Elf64_Phdr *module_header(const struct module *module, uint32_t type);

/* From the first to the last of the module's variables; empty if it has none. */
struct range module_data(const struct module *module);

struct build_id module_build_id(const struct module *module, const struct memory *memory);

/* Copies the dynamic symbols out of the target. The table is empty if they cannot be read. */
struct symbol_table module_dynamic_symbols(const struct module *module,
					   const struct memory *memory);
