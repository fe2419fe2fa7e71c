/* Reads a core into an index that stays in memory. */
#ifndef JCOREADDR_TARGET_FROM_CORE_H
#define JCOREADDR_TARGET_FROM_CORE_H

#include "core/core.h"
#include "index/index.h"
#include "model/vm_image.h"
#include "target/input.h"
#include "target/options.h"

/* A finished model with the sources that it was read from. It must not move. */
struct loaded_core {
	struct core *core;
	struct vm *vm; /* NULL if the core has lost it */
	struct model model;
};

/* Fills a zeroed `loaded`, which is to be unloaded even after an error. Borrows the input. */
struct error *load_core(const struct input *input, const struct target_options *options,
			struct loaded_core *loaded);
void unload_core(struct loaded_core *loaded);

/*
 * The first two steps of load_core(), for a caller that fills the model in between and finishes it.
 * `stand_in` is used where the core's own libjvm cannot be read.
 */
struct error *open_loaded_core(const struct input *input, const struct target_options *options,
			       struct loaded_core *loaded);
struct error *read_loaded_core(const struct input *input, const struct target_options *options,
			       const struct vm_image *stand_in, struct loaded_core *loaded);

/* Closes the core and its VM, and keeps the model. */
void close_sources(struct loaded_core *loaded);

struct error *index_from_core(const struct input *input, const struct target_options *options,
			      struct index **out);

#endif
