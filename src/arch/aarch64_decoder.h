/* Decodes AArch64 instructions, if Capstone is built in. */
#pragma once

#include "arch/instruction.h"

bool aarch64_decode(struct span bytes, uint64_t address, bool is_64_bit,
		    struct instruction *instruction);
