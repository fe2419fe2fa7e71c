/* musl's allocator has no symbols, so a log shows a crash there only by its circumstances. */
#pragma once

#include "hserr/log.h"

/* The line that shows that the top frame is in musl's allocator, or 0. */
line_number sign_of_musl_allocator(const struct crash_log *log);
