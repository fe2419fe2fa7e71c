/* Starts a walk from the registers of a thread that was stopped anywhere in generated code. */
#ifndef JCOREADDR_HOTSPOT_STACK_TOP_FRAME_H
#define JCOREADDR_HOTSPOT_STACK_TOP_FRAME_H

#include "hotspot/stack/frames.h"

struct java_exit walk_from_registers(struct frame_walker *walker,
				     const struct registers *registers);

#endif
