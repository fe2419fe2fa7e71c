/* Tells from the flags which collector a VM runs. */
#ifndef JCOREADDR_HOTSPOT_GC_IDENTIFY_H
#define JCOREADDR_HOTSPOT_GC_IDENTIFY_H

#include "hotspot/vm/vm.h"

/* Sets the VM's collector, and adds the heap's range, its state and its card table. */
void identify_collector(struct vm *vm);

#endif
