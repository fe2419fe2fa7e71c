/* A heap dump in HPROF 1.0.2, with true addresses as its ids. It is written in one pass. */
#ifndef JCOREADDR_EXPORT_HPROF_H
#define JCOREADDR_EXPORT_HPROF_H

#include "emit/output.h"
#include "export/hprof_options.h"
#include "heap/graph.h"

struct error *write_hprof(struct output *output, const struct graph *graph,
			  const struct hprof_options *options, struct hprof_losses *losses);

#endif
