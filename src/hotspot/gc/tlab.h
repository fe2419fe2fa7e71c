/* A thread's allocation buffer (TLAB): the piece of the heap in which that thread alone allocates.
 */
#ifndef JCOREADDR_HOTSPOT_GC_TLAB_H
#define JCOREADDR_HOTSPOT_GC_TLAB_H

#include "hotspot/vm/vm.h"

struct tlab {
	uint64_t start;
	uint64_t top;
	uint64_t end; /* past the reserve that the VM keeps for a filler */
};

/* False if the thread has no TLAB, or its bounds make no sense. */
bool read_tlab(const struct vm *vm, uint64_t thread, struct tlab *tlab);

#endif
