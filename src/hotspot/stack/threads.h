/* The VM's Java threads. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds each thread, with the regions of its stack and its JavaThread. */
void read_threads(struct vm *vm);

/* Sets the addresses in `vm->threads`, but no ids. False if the list is damaged. */
bool list_threads(struct vm *vm);

/* Gives the thread's id, and adds it if it is new. Without a name, that is read from the heap. */
uint32_t add_thread(struct vm *vm, uint64_t thread, const char *name);

struct range thread_stack(const struct vm *vm, uint64_t thread);

/* Whether an address may be one in libjvm, whose extent the VM does not export. */
bool is_near_libjvm(const struct vm *vm, uint64_t address);

/* Whether its first word may point to a vtable in libjvm. */
bool may_be_thread(const struct vm *vm, uint64_t thread);
