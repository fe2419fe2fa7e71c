/* The objects that the VM keeps alive from outside the heap. */
#ifndef JCOREADDR_HEAP_ROOTS_H
#define JCOREADDR_HEAP_ROOTS_H

#include "heap/graph.h"
#include "hotspot/stack/roots.h"

struct roots {
	VECTOR(struct root); /* by kind, without repeats; each names the start of an object */
	const char *missing; /* the kinds that could not be read, or NULL */
};

/* Fills zeroed roots, which are to be freed with vector_free() even after an error. */
struct error *roots_find(struct roots *roots, const struct graph *graph, struct vm *vm);

/* "class", "frame", "jni_global", ... */
const char *root_kind_name(enum root_kind kind);

/* The object of a class's loader; 0 for the boot loader. */
uint64_t loader_of(struct graph_reader *reader, uint32_t class_id);

#endif
