/* The two encodings of a class's fields. */
#pragma once

#include "hotspot/vm/vm.h"

/* Appends an InstanceKlass's fields in declaration order, injected ones last. False if damaged. */
bool read_fields(struct vm *vm, uint64_t klass);

/* The name of a type whose values lie in a field or an array itself, and are not decoded. */
string_id flat_type(struct vm *vm, string_id type);

/* Gives each flat field of a class that has just been read the room up to the next field. */
void bound_flat_fields(struct vm *vm, const struct class_record *class);
