/* What a thread's objects say about it: its state, and the lock that it waits for. */
#pragma once

#include "hotspot/vm/vm.h"

/* The object behind one of a JavaThread's handles, or 0. */
uint64_t thread_object(const struct vm *vm, uint64_t thread, struct vm_entry member);

/* Sets the name, id, state, priority and traits from `stack->object`. */
void describe_thread_object(struct vm *vm, struct stack_record *stack);

/* Adds the lock that a stack waits for. That stack's locks must be the last in the model. */
void add_awaited_lock(struct vm *vm, struct stack_record *stack);

/* Sets the owner of every awaited lock, and marks the stacks that wait for each other. */
void find_lock_owners(struct vm *vm);
