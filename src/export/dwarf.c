#include "export/dwarf.h"

#include <dwarf.h>

#include "export/inline_tree.h"
#include "query/names.h"
#include "view/frames.h"

#define DWARF_VERSION 4
#define ADDRESS_SIZE 8 /* the symbol file is 64-bit ELF on every CPU */

enum abbreviation {
	END_OF_CHILDREN,
	DIE_UNIT,
	DIE_ABSTRACT_METHOD,
	DIE_METHOD,
	DIE_INLINED_CALL,
};

struct unit {
	struct dwarf_sections *sections;
	const struct index *index;
	const struct code_piece *piece;
	uint64_t entry;
	size_t start; /* in the info section */
	struct inline_tree calls;
	struct id_map files;            /* their numbers in the line table, by class */
	struct id_map abstract_methods; /* their offsets in the unit, by method */
};

static void put(struct text *out, uint64_t value, size_t size)
{
	text_bytes(out, (const char *)&value, size);
}

static void put_uleb(struct text *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		put(out, value | 0x80, 1);
	put(out, value, 1);
}

static void put_sleb(struct text *out, int64_t value)
{
	for (; value >= 0x40 || value < -0x40; value >>= 7)
		put(out, value | 0x80, 1);
	put(out, value & 0x7f, 1);
}

/* Leaves room for the length of what follows, and gives its place. */
static size_t begin_length(struct text *out)
{
	put(out, 0, sizeof(uint32_t));
	return out->count - sizeof(uint32_t);
}

static void end_length(struct text *out, size_t place)
{
	uint32_t length = out->count - place - sizeof(length);
	if (!out->failed)
		memcpy(out->items + place, &length, sizeof(length));
}

void dwarf_begin_sections(struct dwarf_sections *sections)
{
	/* clang-format off */
	static const uint8_t abbreviations[] = {
		DIE_UNIT, DW_TAG_compile_unit, DW_CHILDREN_yes,
		DW_AT_name, DW_FORM_string, DW_AT_language, DW_FORM_data1,
		DW_AT_stmt_list, DW_FORM_sec_offset,
		DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_data4, 0, 0,

		DIE_ABSTRACT_METHOD, DW_TAG_subprogram, DW_CHILDREN_no,
		DW_AT_name, DW_FORM_string, DW_AT_inline, DW_FORM_data1, 0, 0,

		DIE_METHOD, DW_TAG_subprogram, DW_CHILDREN_yes,
		DW_AT_name, DW_FORM_string, DW_AT_external, DW_FORM_flag_present,
		DW_AT_ranges, DW_FORM_sec_offset, 0, 0,

		DIE_INLINED_CALL, DW_TAG_inlined_subroutine, DW_CHILDREN_yes,
		DW_AT_abstract_origin, DW_FORM_ref4, DW_AT_call_file, DW_FORM_udata,
		DW_AT_call_line, DW_FORM_udata, DW_AT_ranges, DW_FORM_sec_offset, 0, 0,
		0,
	};
	/* clang-format on */
	text_bytes(&sections->abbrev, (const char *)abbreviations, sizeof(abbreviations));
}

static uint32_t class_of(const struct unit *unit, uint32_t method)
{
	return method == NO_ID ? NO_ID : index_method(unit->index, method)->class_id;
}

/* "java/util/HashMap.java", so that a debugger finds it under a source root. */
static void put_path(struct text *out, const struct index *index, uint32_t method)
{
	struct method_names names = method_names(index, method);
	size_t start = out->count;
	text_name(out, "", names.class_name ?: "unknown");
	if (names.file && *names.file && !out->failed) {
		while (out->count > start && out->items[out->count - 1] != '.')
			out->count--;
		for (size_t i = start; i < out->count; i++)
			out->items[i] = (char)(out->items[i] == '.' ? '/' : out->items[i]);
		text_name(out, "", names.file);
	}
	put(out, 0, 1);
}

static void put_line_header(struct unit *unit)
{
	/*
	 * The unit of addresses (a byte, which suits any CPU), operations per instruction, is_stmt,
	 * line base and range, then the number of opcodes and the operands of each.
	 */
	static const char fixed[] = { 1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1 };
	struct text *out = &unit->sections->line;
	put(out, DWARF_VERSION, 2);
	size_t length = begin_length(out);
	text_bytes(out, fixed, sizeof(fixed));
	put(out, 0, 1); /* no folders */
	VECTOR_FOR_EACH(call, &unit->calls) {
		uint32_t class_id = class_of(unit, call->method);
		if (id_map_get(&unit->files, class_id) != NO_ID)
			continue;
		id_map_put(&unit->files, class_id, unit->files.count + 1);
		put_path(out, unit->index, call->method);
		put(out, 0, 3); /* folder, time and size */
	}
	put(out, 0, 1);
	end_length(out, length);
}

/* The registers of the line machine; `address` is 0 outside a sequence. */
struct line_state {
	uint64_t address;
	uint32_t file;
	uint32_t line;
};

static void advance(struct text *out, struct line_state *state, uint64_t address)
{
	if (!state->address) {
		text_bytes(out, (const char[]){ 0, 1 + ADDRESS_SIZE, DW_LNE_set_address }, 3);
		put(out, address, ADDRESS_SIZE);
		*state = (struct line_state){ address, 1, 1 };
	}
	put(out, DW_LNS_advance_pc, 1);
	put_uleb(out, address - state->address);
	state->address = address;
}

static void end_sequence(struct text *out, struct line_state *state, uint64_t address)
{
	if (!state->address)
		return;
	advance(out, state, address);
	text_bytes(out, (const char[]){ 0, 1, DW_LNE_end_sequence }, 3);
	state->address = 0;
}

static void put_row(struct unit *unit, struct line_state *state, struct line_state row)
{
	struct text *out = &unit->sections->line;
	bool is_entry = row.address == unit->entry;
	if (state->address && state->file == row.file && state->line == row.line && !is_entry)
		return;
	advance(out, state, row.address);
	put(out, DW_LNS_set_file, 1);
	put_uleb(out, row.file);
	put(out, DW_LNS_advance_line, 1);
	put_sleb(out, (int64_t)row.line - state->line);
	/*
	 * Without this mark a debugger looks for the prologue of a C function, and may set its
	 * breakpoint on a path that not every call takes.
	 */
	if (is_entry)
		put(out, DW_LNS_set_prologue_end, 1);
	put(out, DW_LNS_copy, 1);
	*state = row;
}

static void put_lines(struct unit *unit)
{
	const struct index *index = unit->index;
	struct text *out = &unit->sections->line;
	size_t length = begin_length(out);
	put_line_header(unit);
	struct line_state state = { 0 };
	for (struct code_stretch stretch = { 0 }; next_stretch(index, unit->piece, &stretch);) {
		struct line_state row = { .address = stretch.range.start };
		if (stretch.scope != NO_ID) {
			const struct scope_record *scope = index_scope(index, stretch.scope);
			row.file = id_map_get(&unit->files, class_of(unit, scope->method));
			row.line = method_line(index, scope->method, scope->bci);
		}
		if (!row.line || row.file == NO_ID) {
			end_sequence(out, &state, row.address);
			continue;
		}
		put_row(unit, &state, row);
		row.address = unit->entry;
		if (unit->entry > stretch.range.start && unit->entry < stretch.range.end)
			put_row(unit, &state, row);
	}
	end_sequence(out, &state, unit->piece->range.end);
	end_length(out, length);
}

/* Writes the list, and its offset as the value of an attribute. */
static void put_ranges(struct unit *unit, const struct range *ranges, size_t count)
{
	struct text *out = &unit->sections->ranges;
	put(&unit->sections->info, out->count, sizeof(uint32_t));
	for (size_t i = 0; i < count; i++) {
		put(out, ranges[i].start - unit->piece->range.start, ADDRESS_SIZE);
		put(out, ranges[i].end - unit->piece->range.start, ADDRESS_SIZE);
	}
	put(out, 0, ADDRESS_SIZE);
	put(out, 0, ADDRESS_SIZE);
}

static void put_named_die(struct unit *unit, enum abbreviation die, uint32_t method)
{
	struct text *out = &unit->sections->info;
	put(out, die, 1);
	method_text(out, unit->index, method);
	put(out, 0, 1);
}

static void put_abstract_methods(struct unit *unit)
{
	struct text *out = &unit->sections->info;
	for (size_t i = 1; i < unit->calls.count; i++) {
		uint32_t method = unit->calls.items[i].method;
		if (id_map_get(&unit->abstract_methods, method) != NO_ID)
			continue;
		id_map_put(&unit->abstract_methods, method, out->count - unit->start);
		put_named_die(unit, DIE_ABSTRACT_METHOD, method);
		put(out, DW_INL_inlined, 1);
	}
}

static void put_call(struct unit *unit, const struct inlined_call *call)
{
	struct text *out = &unit->sections->info;
	uint32_t caller = unit->calls.items[call->parent].method;
	put(out, DIE_INLINED_CALL, 1);
	put(out, id_map_get(&unit->abstract_methods, call->method), sizeof(uint32_t));
	put_uleb(out, id_map_get(&unit->files, class_of(unit, caller)));
	put_uleb(out, method_line(unit->index, caller, call->call_bci));
	put_ranges(unit, call->ranges.items, call->ranges.count);
}

static void put_method(struct unit *unit)
{
	const struct inlined_call *calls = unit->calls.items;
	struct range code = unit->piece->range;
	/* GDB takes the start of the first range for the entry point. */
	const struct range parts[] = { { unit->entry, code.end }, { code.start, unit->entry } };
	put_named_die(unit, DIE_METHOD, calls->method);
	put_ranges(unit, parts, unit->entry > code.start ? 2 : 1);
	for (uint32_t id = 0, next = calls->first_child; id != NO_ID;) {
		if (next != NO_ID) {
			put_call(unit, &calls[id = next]);
			next = calls[id].first_child;
		} else {
			put(&unit->sections->info, END_OF_CHILDREN, 1);
			next = calls[id].next_sibling;
			id = calls[id].parent;
		}
	}
}

static void put_unit(struct unit *unit)
{
	struct text *out = &unit->sections->info;
	struct range code = unit->piece->range;
	unit->start = begin_length(out);
	put(out, DWARF_VERSION, 2);
	put(out, 0, sizeof(uint32_t)); /* all units share the abbreviations */
	put(out, ADDRESS_SIZE, 1);
	put(out, DIE_UNIT, 1);
	put_path(out, unit->index, unit->calls.items->method);
	put(out, DW_LANG_C99, 1); /* GDB has dropped Java, and takes C's names as they are */
	put(out, unit->sections->line.count, sizeof(uint32_t));
	put(out, code.start, ADDRESS_SIZE);
	put(out, code.end - code.start, sizeof(uint32_t));
	put_lines(unit);
	put_abstract_methods(unit);
	put_method(unit);
	put(out, END_OF_CHILDREN, 1);
	end_length(out, unit->start);
}

void dwarf_add_method(struct dwarf_sections *sections, const struct index *index,
		      const struct code_piece *piece)
{
	const struct code_record *code = index_code(index, piece->answer.code);
	struct unit unit = { sections, index, piece, .entry = entry_of(code) };
	if (!range_contains(piece->range, unit.entry))
		unit.entry = piece->range.start;
	inline_tree_build(&unit.calls, index, piece);
	if (!unit.calls.failed)
		put_unit(&unit);
	sections->info.failed |=
		unit.calls.failed || unit.files.failed || unit.abstract_methods.failed;
	inline_tree_free(&unit.calls);
	id_map_free(&unit.files);
	id_map_free(&unit.abstract_methods);
}
