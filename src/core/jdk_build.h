/* Names the JDK that a process ran, from the core alone, when its libjvm is not at hand. */
#pragma once

#include "base/text.h"
#include "core/state.h"

/* Appends what is known, as in "JDK 1.8.0_472-b08 ..., whose libjvm.so has build id ...". */
void describe_jdk_build(struct text *text, const struct core *core,
			const struct mapped_file *libjvm);
