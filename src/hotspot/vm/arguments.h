/* How the VM was started. */
#ifndef JCOREADDR_HOTSPOT_VM_ARGUMENTS_H
#define JCOREADDR_HOTSPOT_VM_ARGUMENTS_H

#include "hotspot/vm/vm.h"

/*
 * Sets the main class. Other arguments are not kept, but the masker learns their values to hide
 * them.
 */
void read_arguments(struct vm *vm);

#endif
