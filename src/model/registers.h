/* The general registers of an x86-64 thread, by their DWARF numbers. */
#ifndef JCOREADDR_MODEL_REGISTERS_H
#define JCOREADDR_MODEL_REGISTERS_H

#include "arch/arch.h"

enum register_number {
	REGISTER_RAX = 0,
	REGISTER_RBX = 3,
	REGISTER_FP = 6,
	REGISTER_SP = 7,
	REGISTER_R13 = 13,
	REGISTER_PC = 16,
	REGISTER_COUNT,
};

#endif
