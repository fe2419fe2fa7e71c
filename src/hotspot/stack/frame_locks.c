#include "hotspot/stack/frame_locks.h"

#include "hotspot/code/nmethod.h"
#include "hotspot/code/scopes.h"
#include "hotspot/gc/values.h"
#include "hotspot/stack/frame_slots.h"
#include "hotspot/vm/packed.h"

#define MAX_MONITORS 256
#define MONITOR_SIZE 16
#define MONITOR_OBJECT 8

/* How debug information says where a value is. */
#define VALUE_IN_LOCATION 0
#define VALUE_IS_CONSTANT_OOP 2
#define VALUE_IS_UNALLOCATED 6 /* escape analysis has removed the object */
#define LOCATION_TYPE_MASK 15
#define LOCATION_IN_REGISTER 16
#define LOCATION_OFFSET_SHIFT 5

/* ZGC keeps plain addresses in frames and code, and coloured ones elsewhere. */
static uint64_t object_in_frame(struct vm *vm, uint64_t reference)
{
	uint64_t object = current_object(vm, reference);
	return class_of_object(vm, object) != NO_ID ? object : reference;
}

bool push_lock(struct vm *vm, uint64_t object, uint32_t frame, enum lock_relation relation)
{
	uint32_t class_id = object ? class_of_object(vm, object) : NO_ID;
	if (class_id == NO_ID)
		return false;
	uint64_t klass = vm->model->classes.items[class_id].kind == CLASS_MIRROR
				 ? memory_u64(vm->memory, object + vm->mirror_klass_offset)
				 : 0;
	return VECTOR_PUSH(&vm->model->locks, { object, class_id, frame, relation, NO_ID,
						id_map_get(&vm->class_ids, klass), 0 });
}

void add_interpreted_locks(struct vm *vm, uint64_t fp, uint32_t depth)
{
	int slot = slot_past_mirror(vm, vm->arch->slots.monitors);
	uint64_t end = fp + slot * POINTER_SIZE, monitor = frame_pointer_slot(vm, fp, slot);
	for (; monitor < end && end - monitor <= MAX_MONITORS * (uint64_t)MONITOR_SIZE;
	     monitor += MONITOR_SIZE)
		push_lock(vm, object_in_frame(vm, memory_u64(vm->memory, monitor + MONITOR_OBJECT)),
			  depth, LOCK_HELD);
}

static uint64_t object_at_location(struct vm *vm, uint64_t sp, uint32_t location)
{
	uint64_t slot = sp + (location >> LOCATION_OFFSET_SHIFT) * sizeof(uint32_t);
	if (location & LOCATION_IN_REGISTER)
		return 0;
	if ((location & LOCATION_TYPE_MASK) == vm->entries.location_narrow_oop.value)
		return read_reference(vm, slot);
	return object_in_frame(vm, memory_u64(vm->memory, slot));
}

static void add_scope_locks(struct vm *vm, struct cursor list, uint64_t blob, uint64_t sp,
			    uint32_t frame)
{
	unsigned bias = vm->release.unsigned5_bias;
	uint64_t constants = nmethod_objects(vm, blob).start, objects[MAX_MONITORS];
	size_t count = 0;
	for (uint32_t left = cursor_unsigned5(&list, bias); left && count < MAX_MONITORS; left--) {
		cursor_unsigned5(&list, bias); /* where the lock record is */
		uint32_t form = cursor_unsigned5(&list, bias),
			 where = cursor_unsigned5(&list, bias);
		bool eliminated = cursor_u8(&list);
		if (list.failed || (form != VALUE_IN_LOCATION && form != VALUE_IS_CONSTANT_OOP &&
				    form != VALUE_IS_UNALLOCATED))
			break;
		objects[count++] =
			eliminated || form == VALUE_IS_UNALLOCATED ? 0
			: form == VALUE_IN_LOCATION
				? object_at_location(vm, sp, where)
				: object_in_frame(
					  vm, vm_pointer_at(vm, constants, where - UINT64_C(1)));
	}
	while (count)
		push_lock(vm, objects[--count], frame, LOCK_HELD);
}

void add_compiled_locks(struct vm *vm, uint64_t blob, uint32_t pc_offset, uint64_t sp,
			uint32_t innermost, uint32_t end)
{
	struct debug_info info = locate_debug_info(vm, blob);
	struct packed_scope scope;
	uint32_t offset = scope_at_pc(vm, &info, pc_offset);
	for (uint32_t frame = innermost;
	     offset && frame < end && decode_scope(vm, &info, offset, &scope); frame++) {
		if (scope.monitors)
			add_scope_locks(vm, cursor_at(vm->memory, info.scopes + scope.monitors),
					blob, sp, frame);
		offset = scope.caller;
	}
}
