/*
 * This process as a `struct memory`. Reads are checked against /proc/self/maps, which emulators
 * provide too, so a doubtful pointer fails instead of faulting. One thread uses it at a time.
 */
#pragma once

#include "base/memory.h"
#include "model/model.h"
#include "model/process_map.h"

enum access_right {
	UNREADABLE,
	READABLE,
	LIBJVM_CONSTANTS, /* a core may omit these, so each page that is read is saved */
};

/* Start with own_memory_init(). */
struct own_memory {
	struct memory memory;
	struct model *model; /* takes the paths */
	uint64_t in_libjvm;  /* any address in its image */
	VECTOR(struct mapping_record) mappings;
	VECTOR(uint8_t) rights;   /* enum access_right, by mapping */
	struct id_map code_paths; /* as keys: files that have been mapped for execution */
	VECTOR(char) text;
	size_t last_used;

	/* If the owner sets this, then until the next refresh an unmapped page is tried anyway. */
	bool may_have_grown;
	int probe[2];            /* a pipe */
	struct id_map new_pages; /* readable, though the mappings do not say so */

	struct id_map wanted_pages;
	VECTOR(uint64_t) unsaved_pages; /* for the owner to save and clear */
};

/* False on failure. */
bool own_memory_init(struct own_memory *own, struct model *model, uint64_t in_libjvm);

/* Reads the mappings again. False on failure. */
bool own_memory_refresh(struct own_memory *own);

/* Copies through the kernel, so a page that has just been unmapped fails instead of faulting. */
bool own_memory_copy_page(const struct own_memory *own, uint64_t address,
			  uint8_t bytes[SAVED_PAGE_SIZE]);
