/* A heap dump in HPROF 1.0.2, with true addresses as its ids. It is written in one pass. */
#pragma once

#include "emit/output.h"
#include "export/hprof_options.h"
#include "heap/graph.h"

struct error *write_hprof(struct output *output, const struct graph *graph,
			  const struct hprof_options *options, struct hprof_losses *losses);
