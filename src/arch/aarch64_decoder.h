/* Decodes AArch64 instructions, if Capstone is built in. */
#pragma once

#include "arch/instruction.h"

extern const struct decoder aarch64_decoder;
