/* Places what a core shows in the time that a sidecar has recorded. */
#pragma once

#include "hotspot/hotspot.h"
#include "sidecar/reader.h"

/* The VM's model holds the sidecar's records, then the core's from the region `first_region` on. */
void join_core_in_time(struct vm *vm, struct sidecar *sidecar, const struct run_stamp *stamp,
		       size_t first_region, bool has_code);
