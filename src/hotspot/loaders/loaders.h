/* The class loaders, and the memory outside the heap that their classes and code take. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds the loaders and who defined each class. With `wants_pools`, also metaspace and the code. */
void hotspot_read_loaders(struct vm *vm, bool wants_pools);
