/* The VM's own account of its memory, which it keeps with -XX:NativeMemoryTracking. */
#pragma once

#include "hotspot/vm/vm.h"

/*
 * Adds the categories that jcmd's VM.native_memory would print, if tracking was on. It takes
 * libjvm's start and its variables. ZGC's committed heap is not in the VM's counters, and comes
 * from the caller.
 */
void read_tracking(struct vm *vm, uint64_t libjvm, struct range data, uint64_t committed_heap);
