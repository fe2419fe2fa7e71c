/* Tells from the flags which collector a VM runs. */
#pragma once

#include "hotspot/vm/vm.h"

/* Sets the VM's collector, and adds the heap's range, its state and its card table. */
void identify_collector(struct vm *vm);
