#include "hserr/musl.h"

#include "arch/arch.h"
#include "hserr/blame.h"
#include "hserr/words.h"

/* The logged instructions, as the only memory of a process, at address 0. */
struct logged_code {
	struct memory memory;
	struct span bytes;
};

static struct span view_code(const struct memory *memory, uint64_t address)
{
	struct span code = ((const struct logged_code *)memory)->bytes;
	return address < code.size ? (struct span){ code.bytes + address, code.size - address }
				   : (struct span){ NULL, 1 };
}

/* Whether the instruction is a trap, or is part of a check whose trap follows at once. */
static bool is_in_check(const struct crash_log *log)
{
	const struct arch *arch = arch_of_log(log->arch);
	struct logged_code code = { { view_code, view_code },
				    { log->instruction, log->instruction_size } };
	struct code_step step;
	for (uint64_t at = 0; arch && arch->read_step(&code.memory, at, &step); at += step.size)
		if (step.flow != STEP_GOES_ON && step.flow != STEP_BRANCHES)
			return step.flow == STEP_TRAPS;
	return false;
}

static bool calls_allocator(const struct log_frame *frame)
{
	if (frame->method)
		return starts_with_any(frame->class_name,
				       "sun.misc.Unsafe|jdk.internal.misc.Unsafe") &&
		       starts_with_any(frame->method, "freeMemory|allocateMemory|reallocateMemory");
	return starts_with_any(frame->symbol,
			       "os::free(|os::malloc(|os::realloc(|FreeHeap|AllocateHeap|"
			       "Unsafe_FreeMemory|Unsafe_AllocateMemory|Unsafe_ReallocateMemory");
}

line_number sign_of_musl_allocator(const struct crash_log *log)
{
	/* glibc's file always has a number in its name. */
	const struct log_frame *top = log_top_frame(log), *caller = first_telling_frame(log);
	if (!top->module || top->symbol ||
	    (!skip(top->module, "ld-musl-") && strcmp(top->module, "libc.so") != 0))
		return 0;
	if (caller && calls_allocator(caller))
		return caller->line;
	/* The allocator traps when one of its checks fails. What else in musl traps has a symbol.
	 */
	return is_in_check(log) ? top->line : 0;
}
