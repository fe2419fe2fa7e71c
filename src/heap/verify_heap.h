/* The checks of headers, sizes and references. */
#pragma once

#include "heap/findings.h"
#include "target/health.h"

/* Adds findings in no order. The heap's condition comes before HEAP_IN_FLUX. */
struct error *verify_heap(const struct target *target, const struct health *health, unsigned jobs,
			  struct verification *result);
