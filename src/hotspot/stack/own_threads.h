/* The VM's own threads, such as its collector's. No list of them is exported. */
#pragma once

#include "hotspot/vm/vm.h"

/* A thread of the process, as the kernel knows it. */
struct kernel_thread {
	uint32_t tid;
	uint64_t sp;
};

/*
 * Adds those of the threads that are the VM's own and have a name, each with the region of its
 * stack, and names their stacks if those have been read.
 */
void add_own_threads(struct vm *vm, const struct kernel_thread *threads, size_t count);
