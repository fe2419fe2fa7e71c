/*
 * Runs AArch64 instructions on a copy of a thread's registers, as far as they move values between
 * registers and the stack. Any other result is unknown, so a value is either right or absent.
 */
#pragma once

#include "arch/aarch64_word.h"
#include "arch/arch.h"

#define WORD UINT64_C(8)
#define INSTRUCTION UINT64_C(4)
#define MAX_STACK_STORES 64

/* DWARF numbers. An instruction has the same, but there 31 may also name a register of zeros. */
enum {
	FP = 29,
	LR = 30,
	SP = 31,
	PC = 32,
	REGISTER_COUNT
};

/* A function must preserve this register and the following ones, up to the frame pointer. */
#define FIRST_PRESERVED 19

struct value {
	uint64_t bits;
	bool known;
};

struct aarch64_machine {
	const struct memory *memory;
	uint64_t pc;
	struct value x[SP + 1];
	struct stack_store {
		uint64_t address;
		struct value value;
	} stores[MAX_STACK_STORES];
	size_t store_count;
};

/* Where control goes after an instruction. */
enum flow {
	FLOW_NEXT,
	FLOW_CALL,   /* to the next instruction too, with the registers that a callee leaves */
	FLOW_FORK,   /* to the target or to the next instruction */
	FLOW_JUMP,   /* to the target */
	FLOW_RETURN, /* likewise */
	FLOW_STOP,   /* a trap, no instruction, or more stores than the machine can hold */
};

/* At a return address, the link register is taken for unknown: the call has overwritten it. */
void aarch64_start(struct aarch64_machine *machine, const struct memory *memory,
		   const struct registers *registers, bool interrupted);

/* Runs one instruction, and moves the pc to the next in memory. */
enum flow aarch64_step(struct aarch64_machine *machine, struct value *target);
