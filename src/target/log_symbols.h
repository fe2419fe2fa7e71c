/* Symbols and lines for the libraries of a Linux log, from files that the user points to. */
#pragma once

#include "hserr/log.h"
#include "model/model.h"
#include "target/options.h"

/* A file that the log shows to be of another build is left out, with a note. */
struct error *add_library_symbols(const struct crash_log *log, const struct target_options *options,
				  struct model *model);
