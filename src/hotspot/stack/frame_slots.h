/* Reads the words of a Java frame, at the places that `vm->arch->slots` gives. */
#pragma once

#include "hotspot/vm/vm.h"

static inline uint64_t frame_size_of(const struct vm *vm, uint64_t blob)
{
	return MAX(vm_get_signed(vm, blob, vm->entries.blob_frame_words), 0) * POINTER_SIZE;
}

static inline uint64_t frame_slot(const struct vm *vm, uint64_t fp, int slot)
{
	return memory_u64(vm->memory, fp + slot * POINTER_SIZE);
}

/* Newer releases, and all stack chunks, store such a pointer in words from the frame pointer. */
static inline uint64_t frame_pointer_slot(const struct vm *vm, uint64_t fp, int slot)
{
	const uint64_t most_words = 1 << 20;
	uint64_t value = frame_slot(vm, fp, slot);
	return -value < most_words ? fp + value * POINTER_SIZE : value;
}

/* The slots of the locals, the bcp and the monitors follow the mirror's, which JDK 8 lacks. */
static inline int slot_past_mirror(const struct vm *vm, int slot)
{
	return slot + (vm->release.frames_lack_mirror ? vm->arch->slots.mirror_size : 0);
}

/* Where the caller's frame begins. */
static inline uint64_t frame_end(const struct vm *vm, uint64_t fp)
{
	return fp + vm->arch->slots.caller_frame * POINTER_SIZE;
}

/*
 * The reverse: the frame pointer of the callee of the frame that begins at `sp`. A compiled callee
 * keeps no frame pointer, but saves the return address and its caller's in the same slots.
 */
static inline uint64_t callee_fp(const struct vm *vm, uint64_t sp)
{
	return sp - vm->arch->slots.caller_frame * POINTER_SIZE;
}
