#include "hotspot/vm/flags.h"

#include <inttypes.h>

#include "hotspot/vm/text.h"

#define MAX_FLAGS 16384
#define ORIGIN_MASK 15
#define ORIGIN_COMMAND_LINE 1

enum notation {
	AS_BOOLEAN,
	AS_SIGNED,
	AS_UNSIGNED,
	AS_DOUBLE,
	AS_STRING,
};

/* In the order of the enum that newer releases use in place of the name. */
static const struct flag_type {
	const char *name;
	uint8_t width;
	enum notation notation;
} flag_types[] = {
	{ "bool", 1, AS_BOOLEAN },     { "int", 4, AS_SIGNED },     { "uint", 4, AS_UNSIGNED },
	{ "intx", 8, AS_SIGNED },      { "uintx", 8, AS_UNSIGNED }, { "uint64_t", 8, AS_UNSIGNED },
	{ "size_t", 8, AS_UNSIGNED },  { "double", 8, AS_DOUBLE },  { "ccstr", 8, AS_STRING },
	{ "ccstrlist", 8, AS_STRING },
};

static const char *const origins[ORIGIN_MASK + 1] = {
	"default",   "command line", "environment", "config file", "management",
	"ergonomic", "attach",       "internal",    "jimage",
};

static const struct flag_type *read_type(const struct vm *vm, uint64_t flag)
{
	uint64_t type = vm_get(vm, flag, vm->entries.flag_type);
	if (vm->entries.flag_type.width < POINTER_SIZE)
		return type < COUNT_OF(flag_types) ? &flag_types[type] : NULL;
	char name[16];
	memory_string(vm->memory, type, name, sizeof(name));
	for (size_t i = 0; i < COUNT_OF(flag_types); i++)
		if (!strcmp(name, flag_types[i].name))
			return &flag_types[i];
	return NULL;
}

static string_id read_value(struct vm *vm, const char *name, struct vm_entry variable,
			    enum notation notation)
{
	union {
		uint64_t bits;
		double real;
	} value = { vm_static(vm, variable) };
	switch (notation) {
	case AS_BOOLEAN:
		return model_string(vm->model, value.bits ? "true" : "false");
	case AS_SIGNED:
		return model_format(vm->model, "%" PRId64, vm_get_signed(vm, 0, variable));
	case AS_UNSIGNED:
		return model_format(vm->model, "%" PRIu64, value.bits);
	case AS_DOUBLE:
		return model_format(vm->model, "%.15g", value.real);
	default:
		return read_flag_text(vm, name, value.bits);
	}
}

static string_id origin_of(struct vm *vm, uint64_t bits)
{
	unsigned origin = bits & ORIGIN_MASK;
	bool adjusted = origin != ORIGIN_COMMAND_LINE &&
			(bits & vm->entries.flag_was_on_command_line.value);
	return model_format(vm->model, "%s%s", adjusted ? "command line, " : "",
			    origins[origin] ? origins[origin] : "other");
}

void read_flags(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t flag = vm_static(vm, entries->flag_table);
	uint64_t count = MIN(vm_static(vm, entries->flag_count), MAX_FLAGS);
	for (; count; count--, flag += entries->flag_size.value) {
		char name[128];
		uint64_t address = vm_get(vm, flag, entries->flag_address);
		const struct flag_type *type = read_type(vm, flag);
		if (!address || !type ||
		    !memory_string(vm->memory, vm_get(vm, flag, entries->flag_name), name,
				   sizeof(name)))
			continue;
		struct vm_entry variable = { address, type->width, .present = true };
		if (VECTOR_PUSH(&vm->flags, variable))
			id_map_put(&vm->flag_ids, hash_bytes(name, strlen(name)),
				   vm->flags.count - 1);

		uint64_t bits = vm_get(vm, flag, entries->flag_bits);
		if (!(bits & ORIGIN_MASK))
			continue;
		struct flag_record record;
		record.name = model_string(vm->model, name);
		record.value = read_value(vm, name, variable, type->notation);
		record.origin = origin_of(vm, bits);
		VECTOR_PUSH(&vm->model->flags, record);
	}
}

static uint32_t flag_id(const struct vm *vm, const char *name)
{
	return id_map_get(&vm->flag_ids, hash_bytes(name, strlen(name)));
}

bool vm_has_flag(const struct vm *vm, const char *name)
{
	return flag_id(vm, name) != NO_ID;
}

uint64_t vm_flag(const struct vm *vm, const char *name)
{
	uint32_t id = flag_id(vm, name);
	return id == NO_ID ? 0 : vm_static(vm, vm->flags.items[id]);
}
