/* Reads a sidecar, alone or joined to a core of the same run, into an index. */
#ifndef JCOREADDR_TARGET_WITH_SIDECAR_H
#define JCOREADDR_TARGET_WITH_SIDECAR_H

#include "index/index.h"
#include "target/input.h"
#include "target/options.h"

struct error *index_from_sidecar(const struct input *input, const struct target_options *options,
				 struct index **out);

/* The core's heap is the last epoch. The sidecar is the one that the options name. */
struct error *index_from_both(const struct input *core, const struct target_options *options,
			      struct index **out);

#endif
