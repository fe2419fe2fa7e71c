/* Follows AArch64 code from where a thread stands, through every branch, to where it leaves. */
#pragma once

#include "arch/aarch64_machine.h"

struct code_exit {
	enum flow flow;   /* FLOW_RETURN, FLOW_JUMP, or FLOW_STOP if no exit was found */
	uint64_t address; /* of the instruction that leaves */

	/* At the exit, with the return address as the pc. */
	struct registers registers;

	/* The highest stack pointer at any call or in any loop on the way, or else at the start. */
	uint64_t resting_sp;
};

/* Which jumps to an unknown address leave the code. The others may stay in it, as a switch does. */
enum unknown_jumps {
	NO_JUMP_LEAVES,
	LINKER_JUMPS_LEAVE, /* those through the two registers that are kept for a linker's stubs */
	ALL_JUMPS_LEAVE,
};

/*
 * Finds a return, or else a jump out of `extent`, at which the stack pointer and the return address
 * are known. All paths leave with the same two, so it does not matter which the thread would take.
 */
struct code_exit aarch64_find_exit(const struct aarch64_machine *start, struct range extent,
				   enum unknown_jumps jumps);
