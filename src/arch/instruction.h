/* A machine instruction, as the decoder of a `struct arch` describes it. */
#pragma once

#include "base/memory.h"

#define MAX_INSTRUCTION_SIZE 15

extern const bool can_disassemble;

/* base + index * scale + displacement. Registers have their lower-case names, or are NULL. */
struct memory_operand {
	const char *base;
	const char *index;
	unsigned scale;
	int64_t displacement;
	bool reads;
	bool writes;
};

struct instruction {
	unsigned size;
	char text[128];
	uint64_t target; /* of a direct call or jump, or an operand relative to the pc; else 0 */
	bool divides;
	unsigned operand_count;
	struct memory_operand operands[3]; /* implicit ones too */
};
