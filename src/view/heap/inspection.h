/* The values of an object, as `inspect` shows them. */
#pragma once

#include "emit/output.h"
#include "heap/inspection.h"

/* Writes text or JSON, and counts the values that could not be read. */
struct error *write_inspection(struct output *output, const struct graph *graph,
			       const struct heap_item *object, struct inspection inspection,
			       uint64_t *unreadable);
