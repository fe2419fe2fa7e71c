/* The two encodings of a class's fields. */
#ifndef JCOREADDR_HOTSPOT_VM_FIELDS_H
#define JCOREADDR_HOTSPOT_VM_FIELDS_H

#include "hotspot/vm/vm.h"

/* Appends an InstanceKlass's fields in declaration order, injected ones last. False if damaged. */
bool read_fields(struct vm *vm, uint64_t klass);

#endif
