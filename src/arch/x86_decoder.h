/* Decodes 32-bit and 64-bit x86 instructions into Intel's syntax, if Zydis is built in. */
#pragma once

#include "arch/instruction.h"

bool x86_decode(struct span bytes, uint64_t address, bool is_64_bit,
		struct instruction *instruction);
