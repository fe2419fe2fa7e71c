/* An untrusted ELF symbol table with its names, from a file or from the target's memory. */
#pragma once

#include <libelf.h>
#include <stdbool.h>

/* A zeroed table is empty. */
struct symbol_table {
	const uint8_t *entries;
	size_t count;
	const char *names;
	size_t names_size; /* up to and including the last NUL */
	void *storage;     /* owned, or NULL if the bytes are borrowed */
};

struct symbol_table symbol_table_of(const void *entries, size_t entries_size, const char *names,
				    size_t names_size);

/* Borrows the section of this type, SHT_SYMTAB or SHT_DYNSYM. The file may be NULL. */
struct symbol_table symbol_table_from_elf(Elf *elf, uint32_t type);

void symbol_table_free(struct symbol_table *table);

/* False unless the entry has a name and gives an address within its own module. */
bool symbol_table_get(const struct symbol_table *table, size_t index, Elf64_Sym *symbol);

/* The value of the symbol, or 0. */
uint64_t symbol_table_find(const struct symbol_table *table, const char *name);

/* NULL if it is not a 64-bit ELF file. Changes to the result do not reach the file. */
Elf *elf_from_descriptor(int fd);
