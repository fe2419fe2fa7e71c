#include "hotspot/code/nmethod.h"

#include "hotspot/code/methods.h"
#include "hotspot/code/scopes.h"

#define MAX_INLINE_DEPTH 512
#define MAX_PC_DESCS (1 << 20)
#define NORMAL_ENTRY_BCI (-1)
#define MAX_TIER 4

/* The scopes of one nmethod that the model has been given. */
struct scope_reader {
	struct debug_info info;
	struct id_map ids; /* by offset */
};

struct range nmethod_objects(const struct vm *vm, uint64_t blob)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t end = entries->blob_mutable_data.present
			       ? blob + vm_get(vm, blob, entries->blob_size)
			       : locate_debug_info(vm, blob).metadata;
	return (struct range){ blob + vm_get(vm, blob, entries->nmethod_oops), end };
}

/* Adds the new levels of an inline chain, outermost first. Gives the innermost, or NO_ID. */
static uint32_t add_scopes(struct vm *vm, struct scope_reader *reader, uint32_t offset)
{
	struct {
		uint32_t offset;
		struct scope_record record;
	} chain[MAX_INLINE_DEPTH];
	size_t depth = 0;
	uint32_t id = NO_ID;
	while (offset && (id = id_map_get(&reader->ids, offset)) == NO_ID) {
		struct packed_scope scope;
		if (depth == COUNT_OF(chain) || !decode_scope(vm, &reader->info, offset, &scope))
			return NO_ID;
		uint32_t method = method_id_of(vm, scope_method(vm, &reader->info, &scope));
		if (method == NO_ID)
			return NO_ID;
		chain[depth].offset = offset;
		chain[depth++].record = (struct scope_record){ .method = method, .bci = scope.bci };
		offset = scope.caller;
	}
	while (depth--) {
		chain[depth].record.caller = id;
		id = vm->model->scopes.count;
		if (!VECTOR_PUSH(&vm->model->scopes, chain[depth].record))
			return NO_ID;
		id_map_put(&reader->ids, chain[depth].offset, id);
	}
	return id;
}

static bool add_pcs(struct vm *vm, const struct code_record *code, struct range code_cache)
{
	const struct vm_entries *entries = &vm->entries;
	struct scope_reader reader = { .info = locate_debug_info(vm, code->blob) };
	uint64_t count = pc_desc_count(vm, &reader.info);
	bool valid = count <= MAX_PC_DESCS;
	for (uint64_t i = 0, previous = 0; valid && i < count; i++) {
		uint64_t desc = pc_desc_address(vm, &reader.info, i);
		valid = memory_readable(vm->memory, desc);
		/* The entries that open and close the table have no scope. */
		uint32_t scope_offset = vm_get(vm, desc, entries->pc_desc_scope);
		if (!scope_offset)
			continue;
		struct pc_record pc = { .offset = vm_get(vm, desc, entries->pc_desc_pc),
					.scope = add_scopes(vm, &reader, scope_offset) };
		pc.exact_bytes = vm->arch->direct_call_before(vm->memory, code->start + pc.offset,
							      code_cache);
		valid = pc.scope != NO_ID && pc.offset >= previous &&
			pc.offset <= code->end - code->start && VECTOR_PUSH(&vm->model->pcs, pc);
		previous = pc.offset;
	}
	id_map_free(&reader.ids);
	return valid;
}

static enum code_state read_state(const struct vm *vm, uint64_t blob)
{
	int8_t state = (int8_t)vm_get(vm, blob, vm->entries.nmethod_state);
	if (state <= 0)
		return state ? CODE_NOT_INSTALLED : CODE_IN_USE;
	return state <= vm->release.last_not_entrant_state ? CODE_NOT_ENTRANT : CODE_DEAD;
}

static struct code_record read_header(const struct vm *vm, uint64_t blob)
{
	const struct vm_entries *entries = &vm->entries;
	struct code_record code = {
		.blob = blob,
		.start = vm_get_place(vm, blob, entries->blob_code, blob),
		.stubs = blob + vm_get(vm, blob, entries->nmethod_stubs),
		.end = blob + vm_get(vm, blob, entries->blob_data),
		.compile_id = vm_get(vm, blob, entries->nmethod_compile_id),
		.osr_bci = (int32_t)vm_get(vm, blob, entries->nmethod_entry_bci),
		.first_pc = vm->model->pcs.count,
		.tier = vm_get(vm, blob, entries->nmethod_tier),
		.state = read_state(vm, blob),
		.reported = NO_ID,
		.freed = NO_ID,
	};
	code.entry = vm_get_place(vm, blob, entries->nmethod_entry, code.start);
	code.verified_entry = vm_get_place(vm, blob, entries->nmethod_verified_entry, code.start);
	if (code.osr_bci != NORMAL_ENTRY_BCI)
		code.osr_entry = vm_get(vm, blob, entries->nmethod_osr_entry);
	return code;
}

uint32_t known_code(const struct vm *vm, uint64_t blob)
{
	uint32_t id = id_map_get(
		&vm->known, code_identity(blob, vm_get(vm, blob, vm->entries.nmethod_compile_id)));
	return id < vm->model->codes.count ? id : NO_ID;
}

bool read_nmethod(struct vm *vm, struct range blob, struct range code_cache)
{
	struct model *model = vm->model;
	struct code_record code = read_header(vm, blob.start);
	if (code.start <= blob.start || code.start > code.stubs || code.stubs > code.end ||
	    code.end > blob.end || code.tier > MAX_TIER) {
		add_named_region(vm, REGION_UNKNOWN_CODE, blob,
				 "the header of this compiled method is damaged or half written");
		return code.state == CODE_NOT_INSTALLED;
	}

	uint32_t known = known_code(vm, blob.start);
	if (known != NO_ID) {
		model->codes.items[known].state = code.state;
		return true;
	}

	/* The metadata of dead code may have been freed, and that of new code not yet written. */
	uint64_t method = vm_get(vm, blob.start, vm->entries.nmethod_method);
	bool alive = code.state == CODE_IN_USE || code.state == CODE_NOT_ENTRANT;
	code.method = alive ? method_id_of(vm, method) : id_map_get(&vm->method_ids, method);
	bool has_table = alive && code.method != NO_ID;
	bool intact = !has_table || add_pcs(vm, &code, code_cache);
	if (!intact)
		model->pcs.count = code.first_pc;
	code.pc_count = model->pcs.count - code.first_pc;
	model_region(model, REGION_COMPILED, blob, 0, model->codes.count);
	if (VECTOR_PUSH(&model->codes, code))
		id_map_put(&vm->known, code_identity(code.blob, code.compile_id),
			   model->codes.count - 1);
	return intact;
}
