/* A heap dump in HPROF 1.0.2, with true addresses as its ids. It is written in one pass. */
#ifndef JCOREADDR_EXPORT_HPROF_H
#define JCOREADDR_EXPORT_HPROF_H

#include "emit/output.h"
#include "heap/roots.h"

struct hprof_options {
	bool redact; /* zeroes all but references */
	unsigned jobs;
	uint64_t time; /* of the core, in milliseconds since 1970 */
	void (*progress)(const char *stage, uint64_t done, uint64_t total); /* may be NULL */
};

struct hprof_losses {
	uint64_t references; /* of live objects; written as null */
	uint64_t objects;    /* whose bytes the core lacks */
	uint64_t cut_arrays;
};

struct error *write_hprof(struct output *output, const struct graph *graph,
			  const struct roots *roots, const struct hprof_options *options,
			  struct hprof_losses *losses);

#endif
