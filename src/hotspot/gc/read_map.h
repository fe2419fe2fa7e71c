/* Makes the map of a heap from its collector's spaces and its threads' TLABs. */
#pragma once

#include "hotspot/gc/heap_map.h"

/* Fills a zeroed map, and sorts it. */
void heap_map_read(struct heap_map *map, struct vm *vm);

/*
 * Sets the bounds of a thread's TLAB: the piece of the heap in which that thread alone allocates.
 * They include the VM's reserve for a filler. False if there is no TLAB, or its bounds make no
 * sense.
 */
bool read_tlab(const struct vm *vm, uint64_t thread, struct heap_buffer *tlab);
