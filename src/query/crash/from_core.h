/* Fills the record of a crash from a core, so that one table of rules serves logs and cores. */
#pragma once

#include "hserr/log.h"
#include "index/index.h"

/* Rules cite their evidence by line. A core has no lines, so each of its facts gets a number. */
enum core_line {
	CORE_LINE_HEADER = 1,
	CORE_LINE_MESSAGE,
	CORE_LINE_SIGNAL,
	CORE_LINE_THREAD,
	CORE_LINE_FIRST_FRAME, /* each of `native_frames` has the next, and then the one mapping */
};

/* Fills a zeroed log. `stack` is the crashed thread's, or NO_ID. */
struct error *log_from_core(struct crash_log *log, const struct index *index, uint32_t stack,
			    const struct fault_record *fault);

/*
 * Adds the registers, the stack's top and the instruction, if the record is of this fault. A parsed
 * log gains them too, because it loses them when it is cut or when its writer fails.
 */
void take_machine_state(struct crash_log *log, const struct arch *arch,
			const struct fault_record *fault);
