/* Reads an hs_err log, alone or as part of the core of its process. */
#pragma once

#include "hserr/parse.h"
#include "target/input.h"
#include "target/options.h"

/* `options` are bits of enum log_option. Errors do not name the path. */
struct error *read_log(const struct input *input, unsigned options, struct crash_log *log);

/* Fills a model from a log that comes without a core. */
struct error *read_lone_log(const struct input *input, const struct target_options *options,
			    struct model *model);

/* Adds to a core's model the log that the options name, or a matching one beside the core. */
struct error *join_log(const struct input *core, const struct target_options *options,
		       struct model *model);
