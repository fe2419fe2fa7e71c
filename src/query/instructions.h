/* Machine code, instruction by instruction, with what the index knows of each. */
#pragma once

#include "arch/instruction.h"
#include "query/label.h"

/* The instructions that are still to be read. An index holds no code, so the memory is a core's. */
struct instruction_reader {
	const struct index *index;
	const struct memory *memory;
	uint32_t epoch;
	struct range left;
};

struct listed_instruction {
	uint8_t bytes[MAX_INSTRUCTION_SIZE];
	struct instruction decoded; /* a byte that begins no instruction counts as one, "(bad)" */
	struct answer place;        /* of the instruction itself */
	struct label target;        /* of the address that it names */
	bool has_target;            /* false for an unmapped target, or a jump within its routine */
};

/* Fails if this build lacks the decoder for the CPU of a core's index. */
struct error *check_decoder(const struct index *index);

/* False at the end of the range, or where the core lacks the bytes. */
bool next_instruction(struct instruction_reader *reader, struct listed_instruction *listed);

/*
 * Makes the reader's range a few instructions on either side of an address. False if the address
 * is known not to be in code.
 */
bool seek_instructions_around(struct instruction_reader *reader, const struct answer *answer);
