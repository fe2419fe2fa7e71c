#include "hotspot/vm/fields.h"

#include "base/cleanup.h"
#include "hotspot/vm/packed.h"
#include "hotspot/vm/text.h"
#include "model/java_types.h"

#define ACC_STATIC 0x0008
#define ACC_VOLATILE 0x0040

/* Up to JDK 20: six shorts per field, and at the end one more for each generic signature. */
#define ACC_HAS_GENERIC_SIGNATURE 0x0800
#define FIELD_ROW_SIZE (6 * sizeof(uint16_t))
#define OFFSET_TAG_BITS 2

struct raw_field {
	uint32_t name;
	uint32_t descriptor;
	uint32_t offset;
	uint32_t access;
	bool injected;
	bool flat;
};

static uint64_t field_symbol(const struct vm *vm, uint64_t pool, bool injected, uint32_t slot)
{
	return injected ? vm_pointer_at(vm, vm->entries.vm_symbols.value, slot)
			: pool_symbol(vm, pool, slot);
}

string_id flat_type(struct vm *vm, string_id type)
{
	vm->has_flat_values = true;
	return model_format(vm->model, "%s" FLAT_SUFFIX, model_text(vm->model, type));
}

static bool add_field(struct vm *vm, uint64_t pool, struct raw_field raw)
{
	struct field_record field = { .offset = raw.offset };
	field.name = read_symbol(vm, field_symbol(vm, pool, raw.injected, raw.name));
	field.type = read_type_name(vm, field_symbol(vm, pool, raw.injected, raw.descriptor));
	unsigned size = primitive_size(model_text(vm->model, field.type));
	if (raw.flat) {
		field.type = flat_type(vm, field.type);
		size = 1; /* until bound_flat_fields() */
	}
	field.size = size ? size : vm->oop_size;
	field.traits = (raw.access & ACC_STATIC ? FIELD_STATIC : 0) |
		       (raw.access & ACC_VOLATILE ? FIELD_VOLATILE : 0) |
		       (raw.injected ? FIELD_INJECTED : 0) | (raw.flat ? FIELD_FLAT : 0) |
		       (size ? 0 : FIELD_REFERENCE);
	return field.name && field.type && VECTOR_PUSH(&vm->model->fields, field);
}

static bool read_rows(struct vm *vm, uint64_t pool, struct cursor rows, uint32_t java_fields)
{
	size_t trailer = 0;
	for (uint32_t i = 0; rows.left >= trailer + FIELD_ROW_SIZE; i++) {
		struct raw_field raw = { .injected = i >= java_fields };
		raw.access = cursor_u16(&rows);
		raw.name = cursor_u16(&rows);
		raw.descriptor = cursor_u16(&rows);
		cursor_u16(&rows); /* the initial value */
		raw.offset = cursor_u32(&rows) >> OFFSET_TAG_BITS;
		if (raw.access & ACC_HAS_GENERIC_SIGNATURE)
			trailer += sizeof(uint16_t);
		if (rows.failed || !add_field(vm, pool, raw))
			return false;
	}
	return !rows.failed;
}

static uint32_t flag_bit(struct vm_entry position)
{
	return (uint32_t)position.present << position.value % 32;
}

/* From JDK 21: five integers for each field, and one more for each of some of its flags. */
static bool read_stream(struct vm *vm, uint64_t pool, struct cursor stream)
{
	const struct vm_entries *entries = &vm->entries;
	uint32_t with_item =
		flag_bit(entries->field_is_initialized) | flag_bit(entries->field_is_generic) |
		flag_bit(entries->field_is_contended) | flag_bit(entries->field_is_flat) |
		flag_bit(entries->field_has_null_marker);
	unsigned bias = vm->release.unsigned5_bias;
	uint64_t count = cursor_unsigned5(&stream, bias);
	count += cursor_unsigned5(&stream, bias);
	for (; count; count--) {
		struct raw_field raw;
		raw.name = cursor_unsigned5(&stream, bias);
		raw.descriptor = cursor_unsigned5(&stream, bias);
		raw.offset = cursor_unsigned5(&stream, bias);
		raw.access = cursor_unsigned5(&stream, bias);
		uint32_t flags = cursor_unsigned5(&stream, bias);
		raw.injected = flags & flag_bit(entries->field_is_injected);
		raw.flat = flags & flag_bit(entries->field_is_flat);
		for (int items = __builtin_popcount(flags & with_item); items; items--)
			cursor_unsigned5(&stream, bias);
		if (stream.failed || !add_field(vm, pool, raw))
			return false;
	}
	return !stream.failed;
}

bool read_fields(struct vm *vm, uint64_t klass)
{
	const struct vm_entries *entries = &vm->entries;
	if (entries->missing[CAP_FIELDS])
		return true;
	uint64_t pool = vm_get(vm, klass, entries->klass_constants);
	uint64_t array = vm_get(vm, klass, entries->klass_fields);
	if (!memory_readable(vm->memory, array))
		return false;
	uint64_t length = vm_get(vm, array, entries->array_length);
	AUTO_FREE uint8_t *copy = NULL;
	if (!entries->klass_java_field_count.present)
		return read_stream(vm, pool,
				   cursor_over(vm->memory, array + entries->byte_array_data.value,
					       length, &copy));
	struct cursor rows = cursor_over(vm->memory, array + entries->short_array_data.value,
					 length * sizeof(uint16_t), &copy);
	return read_rows(vm, pool, rows, vm_get(vm, klass, entries->klass_java_field_count));
}

/* The offset of the next field of the class or its superclasses, or else the instance's size. */
static uint32_t next_offset(const struct model *model, const struct class_record *class,
			    uint32_t offset)
{
	uint32_t next = class->size;
	for (; class; class = class->super == NO_ID ? NULL : &model->classes.items[class->super])
		for (uint32_t i = 0; i < class->field_count; i++) {
			const struct field_record *other =
				&model->fields.items[class->first_field + i];
			if (!(other->traits & FIELD_STATIC) && other->offset > offset)
				next = MIN(next, other->offset);
		}
	return next;
}

void bound_flat_fields(struct vm *vm, const struct class_record *class)
{
	struct model *model = vm->model;
	for (uint32_t i = 0; vm->has_flat_values && i < class->field_count; i++) {
		struct field_record *field = &model->fields.items[class->first_field + i];
		if (field->traits & FIELD_FLAT && field->offset < class->size)
			field->size = MIN(next_offset(model, class, field->offset) - field->offset,
					  UINT16_MAX);
	}
}
