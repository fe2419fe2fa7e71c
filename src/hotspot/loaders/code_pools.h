/* How full the code cache is. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds a pool and a reservation for each code heap. */
void read_code_pools(struct vm *vm);
