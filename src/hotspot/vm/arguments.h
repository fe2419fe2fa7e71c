/* How the VM was started. */
#ifndef JCOREADDR_HOTSPOT_VM_ARGUMENTS_H
#define JCOREADDR_HOTSPOT_VM_ARGUMENTS_H

#include "hotspot/vm/vm.h"

/* Sets the main class. The rest is not kept, but the model's masker learns its values. */
void read_arguments(struct vm *vm);

#endif
