/*
 * Everything that is asked of the VMStructs tables, with the names that releases give it.
 * A row that no name resolves turns off the capability that it needs.
 */
#pragma once

#include "hotspot/vm/vmstructs.h"

enum capability {
	CAP_OPTIONAL, /* the code that uses the row checks for it */
	CAP_CLASSES,
	CAP_THREADS,
	CAP_METHODS,
	CAP_CODE,
	CAP_FRAMES,
	CAP_OOP_MAPS,
	CAP_HANDLES,
	CAP_SERIAL,
	CAP_PARALLEL,
	CAP_G1,
	CAP_EPSILON,
	CAP_CMS,
	CAP_SHENANDOAH,
	CAP_Z,
	CAP_COUNT,
};

struct vm_entries {
#define ROW(member, capability, keys) struct vm_entry member;
#include "hotspot/vm/entry_rows.h"
#undef ROW

	/* By capability: the names of its first missing row, or NULL. */
	const char *missing[CAP_COUNT];
};

void find_entries(struct vm_entries *entries, const struct vmstructs *tables);
