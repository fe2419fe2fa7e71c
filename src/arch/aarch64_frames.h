/* Finds the frame or the caller of AArch64 code that no unwind table describes. */
#pragma once

#include "arch/arch.h"

/* These are the members of `struct arch` that have the same names. */
enum traced_frame aarch64_trace_frame(const struct memory *memory, const struct code_site *site,
				      struct registers *registers);
bool aarch64_trace_native(const struct memory *memory, struct range code, bool interrupted,
			  struct registers *registers);
