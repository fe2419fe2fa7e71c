/* Where memory accumulates: the first half of `leaks`. */
#pragma once

#include "heap/hoard.h"

/* Adds the hoards of objects in the Java heap. No two of them count the same bytes. */
struct error *find_hoards(struct grouping *grouping, struct hoards *hoards);

/* Adds those of class loaders and direct buffers, which are small there but keep memory outside. */
struct error *find_outside_hoards(struct grouping *grouping, struct hoards *hoards);
