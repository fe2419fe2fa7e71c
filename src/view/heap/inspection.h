/* The values of an object, as `inspect` shows them. */
#pragma once

#include "emit/output.h"
#include "heap/inspection.h"

/* Writes text or JSON, and counts what could not be read. */
struct error *write_inspection(struct output *output, const struct graph *graph,
			       const struct named_value *place, struct inspection inspection,
			       struct inspection_faults *faults);
