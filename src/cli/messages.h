/* Everything that goes to stderr. Messages may quote the target, so all of them are escaped. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* "jcoreaddr: TAG: MESSAGE" */
void print_message(const char *tag, const char *message);

/* Consumes the error. */
void print_error(struct error *err);

/* For a terminal: one line that is redrawn, and then erased. */
void show_progress(const char *stage, uint64_t done, uint64_t total);
void clear_progress(void);
