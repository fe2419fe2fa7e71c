/* Makes the map of a heap from its collector's spaces and its threads' TLABs. */
#ifndef JCOREADDR_HOTSPOT_GC_READ_MAP_H
#define JCOREADDR_HOTSPOT_GC_READ_MAP_H

#include "hotspot/gc/heap_map.h"

/* Fills a zeroed map, and sorts it. */
void heap_map_read(struct heap_map *map, struct vm *vm);

#endif
