/* Where a process's memory went, and what the VM's native memory tracking says of it. */
#pragma once

#include "emit/output.h"
#include "query/memory.h"

/* The text ends with that of tracking_write(), if tracking was on. */
void memory_write(struct output *output, const struct memory_use *use);

void tracking_write(struct output *output);
