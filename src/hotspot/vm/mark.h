/* What an object's mark word says. */
#ifndef JCOREADDR_HOTSPOT_VM_MARK_H
#define JCOREADDR_HOTSPOT_VM_MARK_H

#include "hotspot/vm/vm.h"
#include "model/mark_word.h"

struct mark read_mark(const struct vm *vm, uint64_t object);

#endif
