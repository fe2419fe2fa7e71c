/* Tells whether a crash log was written by the process of a core. */
#pragma once

#include "hserr/log.h"
#include "model/model.h"

/* Part of the error for a log that has the core's pid but is of another run. */
#define SAME_PID "another process with the same pid"

/* The model holds the core's modules, code and stacks. An error names the difference. */
struct error *match_log_to_core(const struct crash_log *log, const struct model *model);
