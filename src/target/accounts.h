/* Accounts for all mappings of a core, from what the VM, malloc and the kernel each know. */
#pragma once

#include "core/malloc.h"
#include "target/handle.h"

/*
 * Adds the accounts, the blocks of malloc, the buffers and the regions that are found on the way.
 * Call it once the VM is read, and before core_describe(). It completes the map, and takes its
 * blocks.
 */
void account_for_memory(struct target *target, struct malloc_map *map);
