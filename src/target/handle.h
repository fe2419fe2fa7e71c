/* The inside of a target, for the files of this module alone. */
#ifndef JCOREADDR_TARGET_HANDLE_H
#define JCOREADDR_TARGET_HANDLE_H

#include "target/from_core.h"

/*
 * While the core is open, the index borrows the model's tables. Nothing may be added to them
 * through the VM then, because a table that grows may move.
 */
struct target {
	struct index *index;
	struct input input;        /* open only with `needs_values` */
	struct loaded_core loaded; /* filled only with `needs_values` */
};

#endif
