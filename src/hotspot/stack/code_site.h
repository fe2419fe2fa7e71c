/* Tells what kind of generated code a pc is in, in the terms that a `struct arch` needs. */
#pragma once

#include "hotspot/stack/frames.h"

struct located_site {
	struct code_site site;
	uint64_t blob; /* 0 in the interpreter, and where the code cache has none */
	uint32_t code; /* the compiled method, or NO_ID */
};

struct located_site locate_site(const struct frame_walker *walker, uint64_t pc, bool interrupted);
