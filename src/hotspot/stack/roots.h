/* The places outside the heap that refer to objects. What they hold is checked by the caller. */
#ifndef JCOREADDR_HOTSPOT_STACK_ROOTS_H
#define JCOREADDR_HOTSPOT_STACK_ROOTS_H

#include "hotspot/vm/vm.h"

/* Of several for one object, the first tells a user most. */
enum root_kind {
	ROOT_CLASS, /* of the boot loader */
	ROOT_FRAME,
	ROOT_JNI_GLOBAL,
	ROOT_JNI_LOCAL,
	ROOT_MONITOR,
	ROOT_THREAD,
	ROOT_VM,
};

struct root {
	uint64_t object; /* as stored, but decompressed */
	enum root_kind kind;
	uint32_t stack;   /* or NO_ID */
	uint32_t frame;   /* within that stack, or NO_ID */
	bool approximate; /* a word that was found by a search, and may be stale */
};

struct root_visitor {
	void (*visit)(void *context, struct root root);
	void *context;
};

/* References in the frames of all stacks of the model. */
void visit_frame_roots(struct vm *vm, struct root_visitor visitor);

/* JNI's handles and the VM's own. Gives NULL, or which could not be read. */
const char *visit_handle_roots(const struct vm *vm, struct root_visitor visitor);

/* The array in which a class keeps the strings and call sites that it has resolved, or 0. */
uint64_t resolved_references(const struct vm *vm, uint64_t klass);

#endif
