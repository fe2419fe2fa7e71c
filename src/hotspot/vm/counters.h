/* The performance counters that the VM keeps for jstat, unless -XX:-UsePerfData is set. */
#ifndef JCOREADDR_HOTSPOT_VM_COUNTERS_H
#define JCOREADDR_HOTSPOT_VM_COUNTERS_H

#include "hotspot/vm/vm.h"

/* If not, dead objects parse like any others, and spaces need no `marked_until`. */
bool may_have_unloaded_classes(const struct vm *vm);

/* If not, no stack has had another owner. */
bool may_have_ended_threads(const struct vm *vm);

#endif
