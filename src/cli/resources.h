/* Failures of the machine that would otherwise end the program by a signal. */
#pragma once

#include "base/error.h"

/* Grows the stack now, since under `ulimit -v` there may be no room for it later. */
struct error *reserve_stack(void);

/* Under `ulimit -v`, all threads share one malloc arena, since each other would reserve 64 MiB. */
void spare_addresses(void);

/* Makes a mapped input that shrinks, or that its disk cannot give, an error with a message. */
void report_lost_mappings(void);
