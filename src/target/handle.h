/* The inside of a target, for the files of this module alone. */
#pragma once

#include "index/index.h"
#include "target/input.h"

/*
 * A target owns all that is read, so a reader that fails just returns. The index borrows the
 * model's tables. Nothing may be added to them through the VM then, because they may move.
 */
struct target {
	struct index *index;
	struct model model;

	/* These stay open only with `needs_values`. */
	struct input input;
	struct core *core;
	struct vm *vm; /* NULL if the core has lost it */
};
