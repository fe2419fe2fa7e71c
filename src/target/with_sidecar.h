/* Reads a sidecar, alone or joined to a core of the same run, into an index. */
#pragma once

#include "target/handle.h"
#include "target/options.h"

struct error *index_from_sidecar(struct target *target, const struct target_options *options);

/* Joins the sidecar that the options name to the open core, whose heap becomes the last epoch. */
struct error *index_from_both(struct target *target, const struct target_options *options);
