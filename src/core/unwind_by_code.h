/* Unwinds code that has neither unwind tables nor frame pointers, as musl's. Not thread-safe. */
#pragma once

#include "core/state.h"
#include "core/unwind_result.h"

/* As core_unwind(), for a frame in this module. Fails unless the caller is proven. */
enum unwind_result unwind_by_code(struct core *core, const struct module *module,
				  struct registers *registers, bool interrupted);

/* Frees what the core has learnt of its code. */
void forget_walked_code(struct core *core);
