/* All that the hotspot module knows about the CPU: x86-64. */
#ifndef JCOREADDR_HOTSPOT_VM_CPU_H
#define JCOREADDR_HOTSPOT_VM_CPU_H

#include "base/memory.h"
#include "base/numbers.h"

/* Slots of a frame, in words from its frame pointer. */
#define SLOT_CALLER_FP 0
#define SLOT_RETURN_PC 1
#define SLOT_CALLER_FRAME 2
#define SLOT_CALLER_SP (-1)    /* interpreted */
#define SLOT_LAST_SP (-2)      /* interpreted, during a call */
#define SLOT_METHOD (-3)       /* interpreted */
#define SLOT_CALL_WRAPPER (-6) /* the call stub's */

/*
 * Newer releases, and all stack chunks, store a frame's pointers in words from its frame pointer.
 */
static inline uint64_t frame_pointer_slot(const struct memory *memory, uint64_t fp, int64_t slot)
{
	const uint64_t most_words = 1 << 20;
	uint64_t value = memory_u64(memory, fp + slot * sizeof(value));
	return -value < most_words ? fp + value * sizeof(value) : value;
}

/* The length of the direct call into the code cache that ends at this address, or 0. */
static inline unsigned call_length_before(const struct memory *memory, uint64_t address,
					  struct range code_cache)
{
	enum {
		CALL_OPCODE = 0xe8
	};
	uint8_t call[5];
	if (!memory_read(memory, address - sizeof(call), call, sizeof(call)) ||
	    call[0] != CALL_OPCODE)
		return 0;
	return range_contains(code_cache, address + (int32_t)load_u32(call + 1)) ? sizeof(call) : 0;
}

#endif
