/* How the VM was started. */
#pragma once

#include "hotspot/vm/vm.h"

/*
 * Sets the main class. Other arguments are not kept, but the masker learns their values to hide
 * them.
 */
void read_arguments(struct vm *vm);
