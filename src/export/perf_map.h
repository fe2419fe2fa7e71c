/* perf's /tmp/perf-PID.map: a line of start, size and name for each range of generated code. */
#pragma once

#include "emit/output.h"

/* Unfolded, a compiled method has a line for each range of one chain: outer->middle->inner. */
void write_perf_map(struct output *output, bool unfolded);
