/* The memory that java.nio's buffers hold outside the heap. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds the buffers of the heap that was walked last. Those of capacity 0 are among them. */
void read_buffers(struct vm *vm);

/* The capacity of all direct buffers as the JDK counts it, or UNKNOWN_AMOUNT. */
uint64_t counted_direct_capacity(struct vm *vm);
