#include "export/symbol_file.h"

#include <elf.h>

#include "arch/arch.h"
#include "export/dwarf.h"
#include "view/frames.h"

enum {
	ELF_NULL,
	ELF_TEXT,
	ELF_SYMBOLS,
	ELF_STRINGS, /* for the sections' names too */
	ELF_ABBREV,
	ELF_INFO,
	ELF_LINE,
	ELF_RANGES,
	ELF_SECTION_COUNT,
};

struct symbol_file {
	struct range code;
	struct text nothing;
	struct text symbols;
	struct text strings;
	struct dwarf_sections dwarf;
};

/* A method's symbol names its compilation too, which tells the versions of the method apart. */
static void add_symbol(struct symbol_file *file, const struct index *index,
		       const struct code_piece *piece)
{
	const Elf64_Sym symbol = { .st_name = file->strings.count,
				   .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
				   .st_shndx = ELF_TEXT,
				   .st_value = piece->range.start,
				   .st_size = piece->range.end - piece->range.start };
	text_bytes(&file->symbols, (const char *)&symbol, sizeof(symbol));
	piece_name(&file->strings, index, piece);
	if (piece->answer.kind == KIND_COMPILED) {
		text_add(&file->strings, " [");
		compilation_text(&file->strings, index, index_code(index, piece->answer.code));
		text_char(&file->strings, ']');
	}
	text_char(&file->strings, '\0');
}

static void add_code(struct symbol_file *file, const struct index *index, uint32_t epoch)
{
	AUTO(vector_free) struct code_map map = { 0 };
	map_code(index, epoch, &map);
	file->symbols.failed |= map.failed;
	VECTOR_APPEND(&file->symbols, NULL, sizeof(Elf64_Sym));
	text_char(&file->strings, '\0');
	dwarf_begin_sections(&file->dwarf);
	VECTOR_FOR_EACH(piece, &map) {
		/* A breakpoint in freed code would damage whatever takes its place. */
		if (piece->answer.freed)
			continue;
		file->code =
			(struct range){ file->code.start ?: piece->range.start, piece->range.end };
		add_symbol(file, index, piece);
		if (piece->answer.kind == KIND_COMPILED)
			dwarf_add_method(&file->dwarf, index, piece);
	}
}

static void describe_sections(struct symbol_file *file, struct text *const *contents,
			      Elf64_Shdr *headers)
{
	static const char *const names[] = { "",
					     ".text",
					     ".symtab",
					     ".strtab",
					     ".debug_abbrev",
					     ".debug_info",
					     ".debug_line",
					     ".debug_ranges" };
	for (size_t i = ELF_TEXT; i < ELF_SECTION_COUNT; i++) {
		headers[i] = (Elf64_Shdr){ .sh_name = file->strings.count,
					   .sh_type = SHT_PROGBITS,
					   .sh_addralign = 1 };
		text_bytes(&file->strings, names[i], strlen(names[i]) + 1);
	}
	uint64_t offset = sizeof(Elf64_Ehdr) + ELF_SECTION_COUNT * sizeof(Elf64_Shdr);
	for (size_t i = ELF_TEXT; i < ELF_SECTION_COUNT; i++) {
		headers[i].sh_offset = offset;
		offset += headers[i].sh_size = contents[i]->count;
	}
	headers[ELF_TEXT].sh_type = SHT_NOBITS;
	headers[ELF_TEXT].sh_flags = SHF_ALLOC | SHF_EXECINSTR;
	headers[ELF_TEXT].sh_addr = file->code.start;
	headers[ELF_TEXT].sh_size = file->code.end - file->code.start;
	headers[ELF_SYMBOLS].sh_type = SHT_SYMTAB;
	headers[ELF_SYMBOLS].sh_link = ELF_STRINGS;
	headers[ELF_SYMBOLS].sh_info = 1; /* the first global symbol */
	headers[ELF_SYMBOLS].sh_entsize = sizeof(Elf64_Sym);
	headers[ELF_STRINGS].sh_type = SHT_STRTAB;
}

struct error *write_symbol_file(struct output *output)
{
	const struct arch *arch = index_arch(output->index);
	if (!arch)
		return error_new(ERROR_UNSUPPORTED,
				 "a symbol file names its CPU, and the log is not known to be from "
				 "x86-64 or AArch64");
	const Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = arch->elf_machine,
		.e_version = EV_CURRENT,
		.e_shoff = sizeof(Elf64_Ehdr),
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = ELF_SECTION_COUNT,
		.e_shstrndx = ELF_STRINGS,
	};
	struct symbol_file file = { 0 };
	struct text *const contents[ELF_SECTION_COUNT] = {
		&file.nothing,      &file.nothing,    &file.symbols,    &file.strings,
		&file.dwarf.abbrev, &file.dwarf.info, &file.dwarf.line, &file.dwarf.ranges,
	};
	Elf64_Shdr sections[ELF_SECTION_COUNT] = { 0 };
	add_code(&file, output->index, output->epoch);
	describe_sections(&file, contents, sections);
	text_bytes(&output->text, (const char *)&header, sizeof(header));
	text_bytes(&output->text, (const char *)sections, sizeof(sections));
	output_flush(output);
	for (size_t i = ELF_SYMBOLS; i < ELF_SECTION_COUNT; i++) {
		output_write(output, contents[i]);
		vector_free(contents[i]);
	}
	return NULL;
}
