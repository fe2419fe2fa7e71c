/* Finds damage in a core's heap and code cache: only what no healthy JVM could have left there. */
#pragma once

#include "heap/findings.h"

/* Fills a zeroed result, which is to be freed even after an error. */
struct error *verify(const struct target *target, unsigned jobs, struct verification *result);
