/* Joins native and Java frames into one stack for each thread of a core. */
#ifndef JCOREADDR_TARGET_STACKS_H
#define JCOREADDR_TARGET_STACKS_H

#include "core/core.h"
#include "hotspot/hotspot.h"

/*
 * Call it once the VM's code has been read. Without a VM, which may be NULL, all frames are native.
 */
void read_stacks(struct core *core, struct vm *vm, struct model *model);

#endif
