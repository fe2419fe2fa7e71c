/* The objects that the VM keeps alive from outside the heap. */
#ifndef JCOREADDR_HEAP_ROOTS_H
#define JCOREADDR_HEAP_ROOTS_H

#include "heap/graph.h"

/*
 * Fills zeroed roots, which are to be freed with vector_free() even after an error. They are sorted
 * by kind and have no repeats, and each names the start of an object.
 */
struct error *roots_find(struct roots *roots, const struct graph *graph);

/* "class", "frame", "jni_global", ... */
const char *root_kind_name(enum root_kind kind);

#endif
