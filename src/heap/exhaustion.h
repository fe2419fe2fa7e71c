/* Whether a JVM ran out of memory. Every report asks this, so it never visits all objects. */
#pragma once

#include "target/target.h"

/* True if the core shows that an OutOfMemoryError was raised. The target has its values. */
bool ran_out_of_memory(const struct target *target);
