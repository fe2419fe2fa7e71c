/* The slots of an object that hold references, for the checks that run before an index exists. */
#pragma once

#include "hotspot/vm/vm.h"

/* The visitor may add classes to the model. */
struct slot_visitor {
	void (*visit)(void *context, uint64_t slot);
	void *context;
	uint32_t skipped_class; /* the fields that it declares are left out; or NO_ID */
};

/* Visits the fields that the class declares or inherits. */
void visit_instance_slots(const struct vm *vm, uint64_t object, uint32_t class_id,
			  const struct slot_visitor *visitor);

void visit_static_slots(const struct vm *vm, uint64_t mirror, uint32_t class_id,
			const struct slot_visitor *visitor);

/* Empty unless the object is an array of references. */
struct range element_slots(const struct vm *vm, struct range object, uint64_t shape);
