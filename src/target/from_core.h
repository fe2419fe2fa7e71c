/* Reads a core into a target's model. */
#pragma once

#include "model/vm_image.h"
#include "target/handle.h"
#include "target/options.h"

/* Opens the target's input as its core. */
struct error *open_core(struct target *target, const struct target_options *options);

/* `stand_in`, which may be NULL, is used where the core's own libjvm cannot be read. */
struct error *read_core(struct target *target, const struct target_options *options,
			const struct vm_image *stand_in);

/* Closes the core and its VM, if they are open, and keeps the model. */
void close_core(struct target *target);
