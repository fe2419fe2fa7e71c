/* The checks of headers, sizes and references. */
#ifndef JCOREADDR_HEAP_VERIFY_HEAP_H
#define JCOREADDR_HEAP_VERIFY_HEAP_H

#include "heap/verify.h"
#include "hotspot/gc/heap_map.h"

/* Adds findings in no order. If the VM is in a pause, that is one that empties eden by copying. */
struct error *verify_heap(struct verification *result, const struct index *index,
			  const struct heap_map *map, unsigned jobs);

#endif
