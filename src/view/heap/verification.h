/* The first findings of `verify`, each with its neighbours, and the totals. */
#pragma once

#include "emit/output.h"
#include "heap/findings.h"

void write_verification(struct output *output, const struct target *target,
			const struct verification *result);
