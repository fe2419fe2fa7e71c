/* Walks one space from bottom to top and accounts for every byte of it. */
#pragma once

#include "hotspot/gc/heap_map.h"
#include "hotspot/gc/probe.h"
#include "hotspot/heap/reachable.h"
#include "model/chunk_builder.h"

/* One walker serves one thread. */
struct walker {
	const struct heap_map *map;
	const struct reachable *reachable; /* may be NULL */
	struct chunk_builder *builder;
	const struct heap_space *space;
	bool saw_compaction;
	struct probe probe;
};

/* Sets the space's `marked_bytes`. */
void walk_space(struct walker *walker, struct heap_space *space);
