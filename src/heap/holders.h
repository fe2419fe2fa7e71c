/* Of all the steps on a path to an object, the one that a programmer would say holds it. */
#pragma once

#include "heap/paths.h"

/* The place in a path, which is not empty, of the field or root that holds its last object. */
size_t holding_step(const struct index *index, const struct steps *path);

/* The place of the program's last own field or variable before a holder that is the JDK's, or
 * NO_ID. */
uint32_t owning_step(const struct index *index, const struct steps *path, size_t holder);

/* Whether two steps are the same field, or variables of the same method. */
bool is_same_holder(const struct index *index, const struct step_record *a,
		    const struct step_record *b);

/* The place of the last step from a thread's table of ThreadLocals to a value, or NO_ID. */
uint32_t thread_local_step(const struct index *index, const struct steps *path);

/* The ThreadLocal to whose value that step leads; 0 if it has been collected. */
uint64_t thread_local_of(const struct graph *graph, const struct step_record *step);

/* How many threads have a value for a ThreadLocal. */
uint32_t count_threads_with(const struct graph *graph, uint64_t thread_local);
