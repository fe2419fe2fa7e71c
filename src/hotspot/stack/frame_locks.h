/*
 * The monitors that a frame has entered or is entering, which frames list in every locking scheme.
 */
#ifndef JCOREADDR_HOTSPOT_STACK_FRAME_LOCKS_H
#define JCOREADDR_HOTSPOT_STACK_FRAME_LOCKS_H

#include "hotspot/stack/frames.h"

/* For the frame that was added last. */
void add_interpreted_locks(const struct frame_walker *walker, uint64_t fp);

/* For the frames of one PcDesc, of which `innermost` is the first in the model. */
void add_compiled_locks(const struct frame_walker *walker, uint64_t blob, uint32_t pc_offset,
			uint64_t sp, uint32_t innermost);

/* Adds a lock on an object. False if that is none. */
bool push_lock(struct vm *vm, uint64_t object, uint32_t frame, enum lock_relation relation);

#endif
