/* Shenandoah's marking context, which no table exports. It tells dead objects from live ones. */
#pragma once

#include "hotspot/gc/heap_map.h"

/* Bounds the searches of the ShenandoahHeap structure. */
#define MAX_HEAP_OBJECT_SIZE (8 * KIB)

/*
 * Sets `marked_until` where marking is complete, else `unmarked_until`. A space's handle is the
 * index of its region.
 */
void shenandoah_use_marks(struct vm *vm, struct heap_map *map);
