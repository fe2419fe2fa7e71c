/* The places outside the heap that refer to objects. The caller checks what they hold. */
#pragma once

#include "hotspot/vm/vm.h"
#include "model/roots.h"

/* The `object` of each root is as it is stored, but decompressed. */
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

/* False if some cannot be read. */
bool visit_loader_holdings(struct vm *vm, holding_visitor *visit, void *context);
