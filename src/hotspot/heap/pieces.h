/*
 * Shares the walk of a heap among threads. A large space is cut into pieces, and the walk of each
 * begins at a guess of its first object. A guess counts only if the walk of the piece before ends
 * exactly there, so the chunks are those that one thread would give.
 */
#pragma once

#include "hotspot/heap/reachable.h"

typedef void progress_report(const char *stage, uint64_t done, uint64_t total);

struct heap_walk {
	struct vm *vm;
	struct heap_map *map;
	const struct reachable *reachable; /* may be NULL */
	progress_report *progress;         /* may be NULL */
	unsigned jobs;
};

/* Appends the heap's chunks to the model, in no order. Gives whether it saw a compaction. */
bool walk_in_pieces(const struct heap_walk *walk);
