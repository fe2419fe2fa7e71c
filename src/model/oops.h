/* An oop is a reference to a Java object. A compressed oop has 32 bits, and counts from a base. */
#pragma once

#include "model/records.h"

/* The address that a stored reference, compressed or not, names. The reference is not null. */
static inline uint64_t decode_oop(const struct vm_record *vm, uint64_t stored)
{
	return vm->oop_base + (stored << vm->oop_shift % 32);
}

/* The same for a compressed oop that may be null, which gives 0. */
static inline uint64_t decode_narrow_oop(const struct vm_record *vm, uint32_t narrow)
{
	return narrow ? decode_oop(vm, narrow) : 0;
}

/* Whether a value has 32 bits, or is a negative Java int that was widened to a long. */
static inline bool is_one_narrow_oop(uint64_t value)
{
	return value <= UINT32_MAX || value >= (uint64_t)INT32_MIN;
}
