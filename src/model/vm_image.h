/* Where HotSpot lies in a target: what a core or a live process tells the hotspot module. */
#pragma once

#include "arch/arch.h"

struct vm_image {
	const struct arch *arch;
	const struct memory *memory;

	/* The address of a symbol that libjvm exports, or 0. */
	uint64_t (*exported_symbol)(void *context, const char *name);

	/* The same for a mangled name in its .symtab, which only adds detail. May be NULL. */
	uint64_t (*private_symbol)(void *context, const char *name);

	void *context;

	struct range environment; /* strings of NAME=VALUE, as the process was started with */

	/* The general registers of all threads, in any order; they may hold references. */
	const uint64_t *registers;
	size_t register_count;

	/* The VM is running, and is this process. Opening it then reads neither heap nor lists. */
	bool live;
};
