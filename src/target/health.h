/*
 * What a healthy JVM may have left in its heap at the moment of the core. A collector or an
 * allocating thread that is stopped halfway leaves much that would otherwise be damage.
 * The target was opened with `needs_values`. Any number of threads may use a `struct health`.
 */
#pragma once

#include "target/target.h"

enum heap_condition {
	HEAP_AT_REST,
	HEAP_EVACUATING,    /* the collector is copying objects while the program runs */
	HEAP_EMPTYING_EDEN, /* a pause only copies objects out of eden */
	HEAP_IN_FLUX,       /* a pause may be rewriting any header and reference */
	HEAP_UNREAD,
	HEAP_WITHOUT_VM, /* the core has lost the JVM, so no function below applies */
};

/* What the references of dead objects may look like. */
enum stale_references {
	STALE_NEVER,   /* they still lead to objects */
	STALE_IN_HEAP, /* they may lead anywhere in the heap */
	STALE_ANY,     /* their bits tell nothing, as with ZGC's outdated colours */
};

struct health {
	enum heap_condition condition;
	enum stale_references stale_references;
	bool allocating;   /* a thread is in the VM, where it may be building an object or a blob */
	bool lacks_spaces; /* the bounds of some spaces were not valid */
	bool lacks_metadata; /* some classes or threads could not be read */
	struct health_details *details;
};

/* Fills a zeroed `health`, which is to be freed even after an error. */
struct error *health_read(const struct target *target, struct health *health);
void health_free(struct health *health);

/* The address of the C string that names a blob of the code cache. */
uint64_t health_blob_name(const struct health *health, uint64_t blob);

/* The remaining functions are for a heap whose condition comes before HEAP_IN_FLUX. */

/* Why no healthy object could have this mark word, or NULL. */
const char *health_mark_fault(const struct health *health, uint64_t object, uint64_t mark);

bool health_is_in_eden(const struct health *health, uint64_t address);

/* Whether a thread or the collector may still have been writing the object at an address. */
bool health_may_be_half_built(const struct health *health, uint64_t address);

/* Whether the collector or a thread may be why no valid header is at an address. */
bool health_excuses_header(const struct health *health, uint64_t address);

/* The known class that the header at an address names, or NO_ID. */
uint32_t health_header_class(const struct health *health, uint64_t address);
