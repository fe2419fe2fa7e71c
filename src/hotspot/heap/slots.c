#include "hotspot/heap/slots.h"

#include "model/chunk.h"
#include "model/java_types.h"

/* A new class may move the tables, so no pointer into them is kept across a visit. */
static void visit_declared(const struct vm *vm, uint64_t base, uint32_t class_id,
			   unsigned static_trait, const struct slot_visitor *visitor)
{
	struct class_record class = vm->model->classes.items[class_id];
	for (uint32_t i = 0; i < class.field_count; i++) {
		struct field_record field = vm->model->fields.items[class.first_field + i];
		if ((field.traits & (FIELD_REFERENCE | FIELD_STATIC)) ==
		    (FIELD_REFERENCE | static_trait))
			visitor->visit(visitor->context, base + field.offset);
	}
}

void visit_instance_slots(const struct vm *vm, uint64_t object, uint32_t class_id,
			  const struct slot_visitor *visitor)
{
	for (; class_id != NO_ID; class_id = vm->model->classes.items[class_id].super)
		if (class_id != visitor->skipped_class)
			visit_declared(vm, object, class_id, 0, visitor);
}

void visit_static_slots(const struct vm *vm, uint64_t mirror, uint32_t class_id,
			const struct slot_visitor *visitor)
{
	visit_declared(vm, mirror, class_id, FIELD_STATIC, visitor);
}

struct range element_slots(const struct vm *vm, struct range object, uint64_t shape)
{
	const struct class_record *class = &vm->model->classes.items[shape_class(shape)];
	if (!class->element_size || !is_reference_type(model_text(vm->model, class->element_type)))
		return (struct range){ 0 };
	return (struct range){ object.start + class->size, object.end - shape_detail(shape) };
}
