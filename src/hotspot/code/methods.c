#include "hotspot/code/methods.h"

#include "base/cleanup.h"
#include "hotspot/vm/classes.h"
#include "hotspot/vm/packed.h"
#include "hotspot/vm/text.h"

/* A byte of a line table holds small steps in bci and line. This byte announces two large steps. */
#define LINE_ESCAPE 0xff
#define LINE_STEP_BITS 3

/* Appends the line records of a ConstMethod to a vector. False if its table is damaged. */
static bool read_lines(const struct vm *vm, uint64_t constant, struct raw_vector *lines)
{
	const struct vm_entries *entries = &vm->entries;
	if (!(vm_get(vm, constant, entries->const_flags) & entries->const_has_lines.value))
		return true;
	uint64_t start = constant + entries->const_size.value +
			 vm_get(vm, constant, entries->const_code_size);
	uint64_t end = constant + vm_get(vm, constant, entries->const_words) * POINTER_SIZE;
	AUTO_FREE uint8_t *copy = NULL;
	struct cursor table = cursor_over(vm->memory, start, end - start, &copy);
	uint32_t bci = 0, line = 0;
	for (uint8_t step; (step = cursor_u8(&table));) {
		if (step == LINE_ESCAPE) {
			bci += cursor_signed5(&table, vm->release.unsigned5_bias);
			line += cursor_signed5(&table, vm->release.unsigned5_bias);
		} else {
			bci += step >> LINE_STEP_BITS;
			line += step & ((1 << LINE_STEP_BITS) - 1);
		}
		raw_vector_push(lines, &(struct line_record){ bci, line },
				sizeof(struct line_record));
	}
	return !table.failed;
}

static uint32_t add_method(struct vm *vm, uint64_t method)
{
	const struct vm_entries *entries = &vm->entries;
	struct model *model = vm->model;
	uint64_t constant = vm_get(vm, method, entries->method_const);
	uint64_t pool = vm_get(vm, constant, entries->const_pool);
	struct method_record record = {
		.class_id = class_id_of(vm, vm_get(vm, pool, entries->pool_holder)),
		.first_line = model->lines.count,
		.bytecode_offset = entries->const_size.value,
		.bytecode_size = vm_get(vm, constant, entries->const_code_size),
	};
	if (record.class_id == NO_ID)
		return NO_ID;
	record.name =
		read_symbol(vm, pool_symbol(vm, pool, vm_get(vm, constant, entries->const_name)));
	record.descriptor = read_symbol(
		vm, pool_symbol(vm, pool, vm_get(vm, constant, entries->const_signature)));
	if (!record.name || *model_text(model, record.descriptor) != '(')
		return NO_ID;

	record.identity = identity_of(IDENTITY_METHOD, method,
				      (uint64_t)record.class_id << 32 | record.bytecode_size,
				      (uint64_t)record.name << 32 | record.descriptor);
	uint32_t known = id_map_get(&vm->known, record.identity);
	if (known < model->methods.count)
		return known;

	if (!read_lines(vm, constant, &model->lines.raw))
		model->lines.count = record.first_line;
	record.line_count = model->lines.count - record.first_line;
	if (!VECTOR_PUSH(&model->methods, record))
		return NO_ID;
	if (vm->image.live)
		id_map_put(&vm->known, record.identity, model->methods.count - 1);
	return model->methods.count - 1;
}

uint32_t method_id_of(struct vm *vm, uint64_t method)
{
	uint32_t id = id_map_get(&vm->method_ids, method);
	if (id == NO_ID && (id = add_method(vm, method)) != NO_ID)
		id_map_put(&vm->method_ids, method, id);
	return id;
}

static uint64_t method_with_number(const struct vm *vm, uint64_t klass, uint16_t number)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t methods = vm_get(vm, klass, entries->klass_methods);
	uint64_t count = MIN(vm_get(vm, methods, entries->array_length), UINT16_MAX);
	/* The number is the method's position, unless the VM has sorted the methods since. */
	for (uint64_t i = 0; i < count && entries->const_number.present; i++) {
		uint64_t method = vm_pointer_at(vm, methods + entries->pointer_array_data.value,
						(number + i) % count);
		uint64_t constant = vm_get(vm, method, entries->method_const);
		if (constant && vm_get(vm, constant, entries->const_number) == number)
			return method;
	}
	return 0;
}

/* Each redefinition raises the version of a class's constant pool, the int after its length. */
static bool is_of_current_version(const struct vm *vm, uint64_t pool,
				  const struct backtrace_frame *frame)
{
	uint64_t version = pool + vm->entries.pool_length.value + sizeof(uint32_t);
	return !frame->was_redefined ||
	       memory_unsigned(vm->memory, version, sizeof(uint16_t)) == frame->version;
}

struct backtrace_method read_backtrace_method(struct vm *vm, const struct backtrace_frame *frame)
{
	const struct vm_entries *entries = &vm->entries;
	struct backtrace_method found = { 0 };
	uint64_t pool = vm_get(vm, frame->klass, entries->klass_constants);
	uint64_t name = frame->name_symbol ?: pool_symbol(vm, pool, frame->name_slot);
	text_add(&found.name, name ? symbol_text(vm, name) : "");
	uint64_t method = method_with_number(vm, frame->klass, frame->method_number);
	uint64_t constant = vm_get(vm, method, entries->method_const);
	AUTO(vector_free) VECTOR(struct line_record) lines = { 0 };
	if (!is_of_current_version(vm, pool, frame)) {
		found.fault = "its class was redefined since";
	} else if (!method || !found.name.count || entries->missing[CAP_LINES] ||
		   name != pool_symbol(vm, pool, vm_get(vm, constant, entries->const_name)) ||
		   !read_lines(vm, constant, &lines.raw)) {
		found.fault = "its method cannot be read";
	} else {
		found.is_native = is_native_method(vm, method);
		found.line = line_at_bci(lines.items, lines.count, frame->bci);
	}
	found.name.failed |= lines.failed;
	return found;
}
