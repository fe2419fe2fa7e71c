/* The two encodings of a class's fields. */
#pragma once

#include "hotspot/vm/vm.h"

/* Appends an InstanceKlass's fields in declaration order, injected ones last. False if damaged. */
bool read_fields(struct vm *vm, uint64_t klass);
