/* DWARF 4 for compiled methods: a unit each, with its lines and its inlined subroutines. */
#pragma once

#include "export/code_map.h"

struct dwarf_sections {
	struct text abbrev;
	struct text info;
	struct text line;
	struct text ranges;
};

/* Starts zeroed sections. */
void dwarf_begin_sections(struct dwarf_sections *sections);
void dwarf_add_method(struct dwarf_sections *sections, const struct index *index,
		      const struct code_piece *piece);
