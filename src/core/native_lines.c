/* Turns DWARF line programs into ascending rows, without reading any other debug section. */
#include <elfutils/libdw.h>
#include <gelf.h>

#include "core/native_tables.h"

/* libdw keeps every row that it has decoded, so it is restarted after this many. */
#define ROWS_PER_SESSION 8192

/* Rows that cover a range without a gap. */
struct run {
	uint32_t start;
	uint32_t end;
	size_t first_row;
	size_t row_count;
};

struct line_reader {
	struct native_tables *tables;
	const struct module *module;
	struct range code; /* in the file's own addresses */
	VECTOR(struct native_line_record) rows;
	VECTOR(struct run) runs;
	const char *last_path; /* libdw's, with its id */
	string_id last_path_id;
};

static bool lines_need(const char *section)
{
	return !strcmp(section, "line") || !strcmp(section, "line_str") || !strcmp(section, "str");
}

/*
 * libdw inflates every debug section as it starts, and for libc most of that time would go into
 * .debug_info. So the others are hidden. The price: before DWARF 5, paths that are relative to
 * the compiler's working directory stay relative. Also measures the code. False without lines.
 */
static bool prepare_sections(Elf *elf, struct range *code)
{
	size_t names;
	if (elf_getshdrstrndx(elf, &names))
		return false;
	bool has_lines = false;
	*code = (struct range){ UINT64_MAX, 0 };
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		if (!gelf_getshdr(section, &header))
			return false;
		if (header.sh_flags & SHF_EXECINSTR && header.sh_size)
			*code = (struct range){ MIN(code->start, header.sh_addr),
						MAX(code->end, header.sh_addr + header.sh_size) };
		const char *name = elf_strptr(elf, names, header.sh_name);
		const char *debug = name ? strstr(name, "debug_") : NULL;
		if (!debug)
			continue;
		const char *kind = debug + strlen("debug_");
		has_lines |= !strcmp(kind, "line");
		if (!lines_need(kind)) {
			header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section, &header);
		}
	}
	return has_lines;
}

static string_id path_of(struct line_reader *reader, Dwarf_Line *row)
{
	const char *path = dwarf_linesrc(row, NULL, NULL);
	if (path != reader->last_path) {
		reader->last_path = path;
		reader->last_path_id =
			path ? string_pool_intern(&reader->tables->paths, path, PATH_MAX) : 0;
	}
	return reader->last_path_id;
}

static void add_range(struct line_reader *reader, uint32_t start, uint32_t end, Dwarf_Line *row)
{
	int line = 0;
	dwarf_lineno(row, &line);
	if (line <= 0 || reader->rows.failed)
		return;
	struct native_line_record record = { start, line, path_of(reader, row) };
	struct run *run = reader->runs.count ? &reader->runs.items[reader->runs.count - 1] : NULL;
	if (!run || run->end != start)
		run = VECTOR_PUSH(&reader->runs,
				  { .start = start, .first_row = reader->rows.count });
	if (!run)
		return;
	run->end = end;
	size_t last = reader->rows.count - 1;
	if (run->row_count && reader->rows.items[last].line == record.line &&
	    reader->rows.items[last].file == record.file)
		return;
	run->row_count += VECTOR_PUSH(&reader->rows, record) != NULL;
}

/*
 * libdw sorts rows by address and puts the end of a sequence first. So a row at the address of
 * such an end either starts the next sequence, or is an empty last row that would now seem to
 * reach across other units' code. Only the first kind starts a function and stays inside it.
 */
static bool starts_function(const struct native_tables *tables, uint32_t start, uint32_t end)
{
	size_t next = VECTOR_FIRST_ABOVE(&tables->symbols, offset, start);
	const struct symbol_record *symbol = next ? &tables->symbols.items[next - 1] : NULL;
	return symbol && symbol->offset == start && end - start <= symbol->size;
}

static void read_unit(struct line_reader *reader, Dwarf_Lines *rows, size_t count)
{
	Dwarf_Line *open_row = NULL;
	Dwarf_Addr start = 0, sequence_end = UINT64_MAX;
	reader->last_path = NULL;
	reader->last_path_id = 0;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		Dwarf_Addr address;
		bool is_end;
		if (dwarf_lineaddr(row, &address) || dwarf_lineendsequence(row, &is_end))
			return;
		if (open_row && address > start && address > reader->code.start) {
			/* Discarded functions are left at 0; a long one mingles with real rows. */
			if (start < reader->code.start && start != sequence_end)
				return;
			uint64_t from = module_offset(reader->module, start);
			uint64_t to = module_offset(reader->module, address);
			if (address <= reader->code.end && from < to && to <= UINT32_MAX &&
			    (start != sequence_end || starts_function(reader->tables, from, to)))
				add_range(reader, from, to, open_row);
		}
		open_row = is_end ? NULL : row;
		start = address;
		if (is_end)
			sequence_end = address;
	}
}

/* Reads some units from `*offset` on. False when there are no more, or the next is damaged. */
static bool read_session(struct line_reader *reader, Elf *elf, Dwarf_Off *offset)
{
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	Dwarf_CU *unit = NULL;
	bool more = dwarf != NULL;
	for (size_t decoded = 0, count = 0; more && decoded < ROWS_PER_SESSION; decoded += count) {
		Dwarf_Lines *rows;
		more = !dwarf_next_lines(dwarf, *offset, offset, &unit, NULL, NULL, &rows, &count);
		if (more)
			read_unit(reader, rows, count);
	}
	dwarf_end(dwarf);
	return more;
}

static int compare_runs(const void *left, const void *right)
{
	const struct run *a = left, *b = right;
	return a->start != b->start ? COMPARE(a->start, b->start)
				    : COMPARE(a->first_row, b->first_row);
}

/* Runs overlap where several units describe the one copy of an inline function that was kept. */
static void join_runs(struct line_reader *reader)
{
	struct native_tables *tables = reader->tables;
	VECTOR_SORT(&reader->runs, compare_runs);
	uint32_t end = 0;
	VECTOR_FOR_EACH(run, &reader->runs) {
		if (run->end <= end || !run->row_count)
			continue;
		if (end && run->start > end)
			VECTOR_PUSH(&tables->lines, { .offset = end });
		struct native_line_record *rows = reader->rows.items + run->first_row;
		size_t count = run->row_count;
		for (; count > 1 && rows[1].offset <= end; count--)
			rows++;
		rows->offset = MAX(rows->offset, end);
		VECTOR_APPEND(&tables->lines, rows, count);
		end = run->end;
	}
	if (end)
		VECTOR_PUSH(&tables->lines, { .offset = end });
}

void native_read_lines(struct native_tables *tables, const struct module *module, Elf *elf)
{
	struct line_reader reader = { .tables = tables, .module = module };
	if (!elf || !prepare_sections(elf, &reader.code))
		return;
	Dwarf_Off offset = 0;
	while (read_session(&reader, elf, &offset))
		continue;
	join_runs(&reader);
	tables->lines.failed |= reader.rows.failed || reader.runs.failed;
	vector_free(&reader.rows);
	vector_free(&reader.runs);
}
