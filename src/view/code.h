/* Compiled methods: a line or a record for each. */
#pragma once

#include "emit/output.h"
#include "query/code.h"

/* Given the memory that holds their `instructions`, it disassembles the methods too. */
void code_write(struct output *output, const struct code_list *codes, bool with_pcs,
		const struct memory *instructions);
