/* Starts a walk from the registers of a thread that was stopped anywhere in generated code. */
#pragma once

#include "hotspot/stack/frames.h"

/* Unless it was `interrupted`, the code has called a leaf routine of the VM, and set no anchor. */
struct java_exit walk_from_registers(struct frame_walker *walker, const struct registers *registers,
				     bool interrupted);
