/* The program headers in the untrusted first bytes of an ELF file. They borrow those bytes. */
#pragma once

#include <elf.h>
#include <string.h>

#include "base/memory.h"

/* Real programs have about 15. */
#define MAX_PROGRAM_HEADERS 256

struct program_headers {
	const uint8_t *table;
	size_t count; /* 0 unless the bytes hold all the headers of a 64-bit ELF file */
};

static inline struct program_headers program_headers_of(struct span image)
{
	Elf64_Ehdr elf;
	if (image.size < sizeof(elf))
		return (struct program_headers){ 0 };
	memcpy(&elf, image.bytes, sizeof(elf));
	if (memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 || elf.e_ident[EI_CLASS] != ELFCLASS64 ||
	    elf.e_phentsize != sizeof(Elf64_Phdr) || elf.e_phnum > MAX_PROGRAM_HEADERS ||
	    elf.e_phoff > image.size || elf.e_phnum * sizeof(Elf64_Phdr) > image.size - elf.e_phoff)
		return (struct program_headers){ 0 };
	return (struct program_headers){ image.bytes + elf.e_phoff, elf.e_phnum };
}

static inline Elf64_Phdr program_header(struct program_headers headers, size_t index)
{
	Elf64_Phdr header;
	memcpy(&header, headers.table + index * sizeof(header), sizeof(header));
	return header;
}

/* The first of this type; zeroed if there is none. */
static inline Elf64_Phdr program_header_of_type(struct program_headers headers, uint32_t type)
{
	for (size_t i = 0; i < headers.count; i++)
		if (program_header(headers, i).p_type == type)
			return program_header(headers, i);
	return (Elf64_Phdr){ 0 };
}

/* The address, before relocation, of the file's first byte. */
static inline uint64_t image_origin(struct program_headers headers)
{
	Elf64_Phdr first = program_header_of_type(headers, PT_LOAD);
	return first.p_vaddr - first.p_offset;
}
