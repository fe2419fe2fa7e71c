/* What the code that HotSpot generates for AArch64 says about its calls and its callers. */
#pragma once

#include "arch/arch.h"

#define WORD UINT64_C(8)
#define INSTRUCTION UINT64_C(4)
#define STACK_ALIGNMENT 16

/* DWARF numbers, under the names of the uses that the ABI and HotSpot have for them. */
enum { BCP = 22, HEAP_BASE = 27, FP = 29, LR = 30, SP = 31, PC = 32, REGISTER_COUNT };

static inline uint32_t instruction_at(const struct memory *memory, uint64_t address)
{
	return memory_unsigned(memory, address, INSTRUCTION);
}

/* These are the members of `struct arch` that have the same names. */
bool aarch64_follows_call(const struct memory *memory, uint64_t address);
unsigned aarch64_direct_call_before(const struct memory *memory, uint64_t address,
				    struct range targets);
bool aarch64_caller_of_partial_frame(const struct memory *memory, const struct registers *registers,
				     uint64_t entry, uint64_t frame_size, struct caller *caller);
size_t aarch64_guess_callers(const struct memory *memory, const struct registers *registers,
			     enum generated_code code, struct range extent,
			     struct caller guesses[MAX_CALLER_GUESSES]);
