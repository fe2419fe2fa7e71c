/* The members of the page's data that come from a trace: its top lists and its heat map. */
#pragma once

#include "emit/emit.h"
#include "trace/overview.h"

/* Adds nothing without a trace. */
void page_trace(struct emitter *out, const struct overview *trace);
