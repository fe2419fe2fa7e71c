/* Compiled methods and their pc-to-bci tables. */
#pragma once

#include "hotspot/vm/vm.h"

/* The id of the nmethod at this address if the model holds it already, or NO_ID. */
uint32_t known_code(const struct vm *vm, uint64_t blob);

/* The table of objects in an nmethod: constants, and what keeps the classes that it uses loaded. */
struct range nmethod_objects(const struct vm *vm, uint64_t blob);

/* Adds the nmethod that fills `blob`, with its region. False if all or part of it is damaged. */
bool read_nmethod(struct vm *vm, struct range blob, struct range code_cache);
