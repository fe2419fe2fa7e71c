/* What an object's mark word says. */
#ifndef JCOREADDR_HOTSPOT_VM_MARK_H
#define JCOREADDR_HOTSPOT_VM_MARK_H

#include "hotspot/vm/vm.h"

struct mark {
	uint64_t word;
	const char *lock; /* "unlocked", "locked", "monitor", "biasable", "biased" or "marked" */
	bool has_header;  /* else a lock or the collector has put age and hash out of reach */
	unsigned age;
	uint32_t hash; /* 0 until it is asked for */
};

struct mark read_mark(const struct vm *vm, uint64_t object);

#endif
