/* Decodes 32-bit and 64-bit x86 instructions into Intel's syntax, if Zydis is built in. */
#pragma once

#include "arch/instruction.h"

extern const struct decoder x86_decoder;
