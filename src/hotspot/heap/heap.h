/* Reads the heap into an epoch of the model. */
#pragma once

#include "hotspot/heap/pieces.h"

/* Adds an epoch with the heap as it is now. `progress` may be NULL. */
void hotspot_read_heap(struct vm *vm, unsigned jobs, progress_report *progress);

/* Adds an epoch whose heap is unknown. */
void hotspot_skip_heap(struct vm *vm, const char *reason);
