#include "hotspot/code/methods.h"

#include "base/cleanup.h"
#include "hotspot/vm/classes.h"
#include "hotspot/vm/packed.h"
#include "hotspot/vm/text.h"

/* A byte of a line table holds small steps in bci and line. This byte announces two large steps. */
#define LINE_ESCAPE 0xff
#define LINE_STEP_BITS 3

static bool read_lines(struct vm *vm, uint64_t start, uint64_t end)
{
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
		VECTOR_PUSH(&vm->model->lines, { bci, line });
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

	uint64_t end = constant + vm_get(vm, constant, entries->const_words) * POINTER_SIZE;
	if ((vm_get(vm, constant, entries->const_flags) & entries->const_has_lines.value) &&
	    !read_lines(vm, constant + record.bytecode_offset + record.bytecode_size, end))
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
