/* The VM's -XX flags. */
#pragma once

#include "hotspot/vm/vm.h"

/* Indexes the flags, and adds those that are not at their default to the model. */
void read_flags(struct vm *vm);

bool vm_has_flag(const struct vm *vm, const char *name);

/* The value of a boolean or integer flag; 0 if this VM has no such flag. */
uint64_t vm_flag(const struct vm *vm, const char *name);
