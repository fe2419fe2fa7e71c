/* Disassembled code, with the Java or native line of each instruction and its target's name. */
#pragma once

#include "emit/emit.h"
#include "query/instructions.h"

/* Each line starts with a newline. The instruction that holds `marked` gets an arrow. */
void instructions_text(struct text *text, struct instruction_reader reader, uint64_t marked);

/* Adds the member `instructions` to a JSON record. */
void emit_instructions(struct emitter *out, struct instruction_reader reader);
