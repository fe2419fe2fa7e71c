/* The last two steps in filling a record, which prepare it for the rules. */
#pragma once

#include "hserr/log.h"

/* Sets `signs`. */
void note_signs(struct crash_log *log);

/* Keeps the lines that a rule may cite. No other line of a log is shown or stored. */
void choose_quotes(struct crash_log *log);
