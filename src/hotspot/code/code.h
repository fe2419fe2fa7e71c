/* Reads all of a stopped VM's code: metadata, blobs, and the stubs inside blobs. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds methods, metadata and the code cache. */
void hotspot_read_code(struct vm *vm);
