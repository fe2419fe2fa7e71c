/*
 * The addresses that an AArch64 instruction names, read from its bits. Capstone's own account of
 * operands is not used: its version 4 lacks the atomics of ARMv8.1, which servers run all the time.
 */
#pragma once

#include "arch/aarch64_word.h"
#include "arch/instruction.h"

/* The name of register 0 to 31 as the base of an address. */
const char *aarch64_base_name(unsigned number);

/* Sets the target and the memory operands of a zeroed instruction. */
void aarch64_find_addresses(uint32_t word, uint64_t address, struct instruction *instruction);
