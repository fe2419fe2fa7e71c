/* Reads all of a stopped VM's code: metadata, blobs, and the stubs inside blobs. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds methods, metadata and the code cache. */
void hotspot_read_code(struct vm *vm);

/*
 * Adds the Klass of each class from an id on. A heap walk finds such classes in the CDS archive.
 * They were never loaded, so nothing has used their methods.
 */
void hotspot_add_klasses(struct vm *vm, uint32_t first_class);
