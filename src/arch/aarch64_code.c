#include "arch/aarch64_code.h"

static bool is_direct_call(uint32_t op)
{
	return (op & 0xfc000000) == 0x94000000;
}

bool aarch64_follows_call(const struct memory *memory, uint64_t address)
{
	uint32_t op = instruction_at(memory, address - INSTRUCTION);
	return address % INSTRUCTION == 0 && (is_direct_call(op) || (op & 0xfffffc1f) == 0xd63f0000);
}

unsigned aarch64_direct_call_before(const struct memory *memory, uint64_t address,
				    struct range targets)
{
	uint64_t call = address - INSTRUCTION;
	uint32_t op = instruction_at(memory, call);
	return is_direct_call(op) && range_contains(targets, call + (int32_t)(op << 6) / 16)
		       ? INSTRUCTION
		       : 0;
}

bool aarch64_caller_of_partial_frame(const struct memory *memory, const struct registers *registers,
				     uint64_t entry, uint64_t frame_size, struct caller *caller)
{
	(void)memory, (void)registers, (void)entry, (void)frame_size, (void)caller;
	return false;
}

size_t aarch64_guess_callers(const struct memory *memory, const struct registers *registers,
			     enum generated_code code, struct range extent,
			     struct caller guesses[MAX_CALLER_GUESSES])
{
	(void)memory, (void)code, (void)extent;
	const uint64_t *r = registers->value;
	guesses[0] = (struct caller){ r[LR], r[SP], r[FP] };
	return 1;
}
