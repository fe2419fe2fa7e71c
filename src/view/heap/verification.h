/* The first findings of `verify`, each with its neighbours, and the totals. */
#ifndef JCOREADDR_VIEW_HEAP_VERIFICATION_H
#define JCOREADDR_VIEW_HEAP_VERIFICATION_H

#include "emit/output.h"
#include "heap/findings.h"

void write_verification(struct output *output, const struct target *target,
			const struct verification *result);

#endif
