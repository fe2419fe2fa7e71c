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

/* From JDK 21: flags of a field in the stream. Three of them announce one more integer each. */
#define STREAM_INJECTED 0x02
#define STREAM_HAS_ITEM 0x15

struct raw_field {
	uint32_t name;
	uint32_t descriptor;
	uint32_t offset;
	uint32_t access;
	bool injected;
};

static uint64_t field_symbol(const struct vm *vm, uint64_t pool, bool injected, uint32_t slot)
{
	return injected ? vm_pointer_at(vm, vm->entries.vm_symbols.value, slot)
			: pool_symbol(vm, pool, slot);
}

static bool add_field(struct vm *vm, uint64_t pool, struct raw_field raw)
{
	struct field_record field = { .offset = raw.offset };
	field.name = read_symbol(vm, field_symbol(vm, pool, raw.injected, raw.name));
	field.type = read_type_name(vm, field_symbol(vm, pool, raw.injected, raw.descriptor));
	unsigned size = primitive_size(model_text(vm->model, field.type));
	field.size = size ? size : vm->oop_size;
	field.traits = (raw.access & ACC_STATIC ? FIELD_STATIC : 0) |
		       (raw.access & ACC_VOLATILE ? FIELD_VOLATILE : 0) |
		       (raw.injected ? FIELD_INJECTED : 0) | (size ? 0 : FIELD_REFERENCE);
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

static bool read_stream(struct vm *vm, uint64_t pool, struct cursor stream)
{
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
		raw.injected = flags & STREAM_INJECTED;
		for (int items = __builtin_popcount(flags & STREAM_HAS_ITEM); items; items--)
			cursor_unsigned5(&stream, bias);
		if (stream.failed || !add_field(vm, pool, raw))
			return false;
	}
	return !stream.failed;
}

bool read_fields(struct vm *vm, uint64_t klass)
{
	const struct vm_entries *entries = &vm->entries;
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
