/* Joins native and Java frames into one stack for each thread of a core. */
#pragma once

#include "core/core.h"
#include "hotspot/hotspot.h"

/* The VM's code must have been read. If `vm` is NULL, all frames are native. */
void read_stacks(struct core *core, struct vm *vm, struct model *model);
