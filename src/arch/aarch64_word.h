/* An AArch64 instruction is one word of 32 bits, whose fields these take apart. */
#pragma once

#include "base/memory.h"

static inline uint32_t instruction_at(const struct memory *memory, uint64_t address)
{
	return memory_unsigned(memory, address, sizeof(uint32_t));
}

static inline unsigned bit_field(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

static inline int64_t signed_field(uint32_t word, unsigned lowest, unsigned count)
{
	int64_t sign = INT64_C(1) << (count - 1);
	return (bit_field(word, lowest, count) ^ sign) - sign;
}

static inline bool is_direct_call(uint32_t op)
{
	return (op & 0xfc000000) == 0x94000000;
}

/* These three include the forms that check a signature first. */
static inline bool is_register_jump(uint32_t op)
{
	return (op & 0xfefff000) == 0xd61f0000;
}

static inline bool is_register_call(uint32_t op)
{
	return (op & 0xfefff000) == 0xd63f0000;
}

static inline bool is_return(uint32_t op)
{
	return (op & 0xfffff000) == 0xd65f0000;
}

static inline bool is_direct_jump(uint32_t op)
{
	return (op & 0xfc000000) == 0x14000000;
}
