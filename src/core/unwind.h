/* The threads of a core, and native unwinding by call frame information. Not thread-safe. */
#pragma once

#include "core/core.h"
#include "core/unwind_result.h"

struct core_thread {
	uint32_t tid;
	bool crashed; /* it took the signal that ended the process */
	bool blocked; /* in a system call */
	struct registers registers;
};

/* False after the last. */
bool core_thread(const struct core *core, size_t i, struct core_thread *thread);

/* The bits of a saved return address in which the CPU may have signed it. */
uint64_t core_signature_bits(const struct core *core);

/* Turns a frame's registers into its caller's. */
enum unwind_result core_unwind(struct core *core, struct registers *registers, bool interrupted);

/* The address of the signal frame that the kernel pushed on this stack at a fault, or 0. */
uint64_t core_find_fault(const struct core *core, struct range stack, struct registers *registers);

/* Without a signal frame, the signal is the one that ended the process. */
struct fault_record core_fault(const struct core *core, const struct registers *registers,
			       uint64_t signal_frame);
