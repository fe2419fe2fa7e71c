/* Finds the innermost region at an address and says what it is. */
#include "index/resolve.h"

#include "index/resolve_heap.h"
#include "index/resolve_native.h"

#define NEVER_MAPPED (4 * KIB)

const struct region_record *find_region(const struct index *index, uint64_t address, uint32_t epoch)
{
	uint32_t id = find_floor(index, SECTION_REGIONS, 0, index_count(index, SECTION_REGIONS),
				 sizeof(uint64_t), address);
	while (id != NO_ID) {
		const struct region_record *region = index_region(index, id);
		if (address >= region->end)
			id = region->outer < id ? region->outer : NO_ID;
		else if (epoch < region->first_epoch || epoch > region->last_epoch)
			id--;
		else
			return region;
	}
	return NULL;
}

static void resolve_compiled(const struct index *index, uint32_t id, struct answer *answer)
{
	const struct code_record *code = index_code(index, id);
	uint64_t address = answer->address;
	answer->code = id;
	answer->blob = code->blob;
	if (address < code->start || address >= code->stubs) {
		answer->part = address < code->start ? AT_HEADER
			       : address < code->end ? AT_STUBS
						     : AT_DATA;
		return;
	}

	/* A PcDesc's pc ends the code that it describes: take the first that is greater. */
	answer->part = AT_CODE;
	uint64_t offset = address - code->start;
	uint32_t before = find_floor(index, SECTION_PCS, code->first_pc, code->pc_count,
				     sizeof(uint32_t), offset);
	uint32_t next = before == NO_ID ? code->first_pc : before + 1;
	if (next - code->first_pc >= code->pc_count) {
		answer_unsure(answer, STATUS_APPROXIMATE,
			      index_vm(index)->traits & VM_FROM_LOG
				      ? "a log names only the outermost method, and the code may "
					"have been replaced since"
				      : "no PcDesc follows, so only the outermost method is known");
		return;
	}
	const struct pc_record *pc = index_pc(index, next);
	answer->scope = pc->scope;
	if (pc->offset - offset > pc->exact_bytes)
		answer_unsure(answer, STATUS_APPROXIMATE, "between PcDescs; the next one is used");
}

static void resolve_member(const struct index *index, string_id structure, struct answer *answer)
{
	uint64_t offset = answer->address - answer->extent.start;
	uint32_t id = find_floor(index, SECTION_MEMBERS, 0, index_count(index, SECTION_MEMBERS),
				 sizeof(string_id), structure);
	/* Backwards, the first match is the innermost of nested members. */
	for (; id != NO_ID; id--) {
		const struct member_record *member = index_record(index, SECTION_MEMBERS, id);
		if (member->structure != structure)
			return;
		if (offset - member->offset < member->size) {
			answer->name = index_string(index, member->name);
			return;
		}
	}
}

static void resolve_method_part(const struct index *index, const struct region_record *region,
				struct answer *answer)
{
	const struct method_record *method = index_method(index, region->owner);
	answer->method = region->owner;
	answer->class_id = method->class_id;
	uint64_t bci = answer->address - region->start - method->bytecode_offset;
	if (region->type == REGION_CONST_METHOD && bci < method->bytecode_size) {
		answer->what = "bytecodes";
		answer->bci = (int32_t)bci;
		answer->extent.start += method->bytecode_offset;
		answer->extent.end = answer->extent.start + method->bytecode_size;
	} else {
		resolve_member(index, region->name, answer);
	}
}

static void resolve_native(const struct index *index, uint32_t id, struct answer *answer)
{
	const struct module_record *module = index_module(index, id);
	uint64_t offset = answer->address - module->base;
	answer->module = index_string(index, module->path);
	answer->extent.start = module->base;

	id = find_floor(index, SECTION_SYMBOLS, module->first_symbol, module->symbol_count,
			sizeof(uint32_t), offset);
	if (id != NO_ID) {
		const struct symbol_record *symbol = index_record(index, SECTION_SYMBOLS, id);
		if (offset - symbol->offset < MAX(symbol->size, 1)) {
			answer->name = index_string(index, symbol->name);
			answer->extent.start += symbol->offset;
			answer->extent.end = answer->extent.start + symbol->size;
		}
	}
	id = find_floor(index, SECTION_NATIVE_LINES, module->first_line, module->line_count,
			sizeof(uint32_t), offset);
	if (id != NO_ID) {
		const struct native_line_record *row =
			index_record(index, SECTION_NATIVE_LINES, id);
		answer->line = row->line;
		answer->file = row->line && row->file ? index_string(index, row->file) : NULL;
	}
}

static void resolve_card(const struct index *index, const struct region_record *table,
			 struct answer *answer)
{
	const struct vm_record *vm = index_vm(index);
	unsigned shift = vm->card_shift % 64;
	uint64_t card = answer->address - vm->card_table_bias;
	if (!strcmp(index_string(index, table->name), REFINEMENT_TABLE))
		card = answer->address - table->start + (vm->heap_start >> shift);
	answer->covers = (struct range){ card << shift, (card + 1) << shift };
}

static const struct {
	enum answer_kind kind;
	const char *what;
} region_meanings[REGION_TYPE_COUNT] = {
	[REGION_ANONYMOUS] = { KIND_NATIVE, "anonymous" },
	[REGION_FILE] = { KIND_NATIVE, "file" },
	[REGION_MODULE] = { KIND_NATIVE, NULL },
	[REGION_MODULE_START] = { KIND_NATIVE, NULL },
	[REGION_HEAP_VIEW] = { KIND_HEAP, NULL },
	[REGION_CARD_TABLE] = { KIND_GC, "card_table" },
	[REGION_GC_TABLE] = { KIND_GC, NULL },
	[REGION_CODE_HEAP] = { KIND_STUB, "free" },
	[REGION_COMPILED] = { KIND_COMPILED, NULL },
	[REGION_BLOB] = { KIND_STUB, NULL },
	[REGION_STUB] = { KIND_STUB, NULL },
	[REGION_CODELET] = { KIND_INTERPRETER, NULL },
	[REGION_METADATA_AREA] = { KIND_METADATA, NULL },
	[REGION_KLASS] = { KIND_METADATA, "klass" },
	[REGION_CONSTANT_POOL] = { KIND_METADATA, "constant_pool" },
	[REGION_CONSTANT_POOL_CACHE] = { KIND_METADATA, "constant_pool_cache" },
	[REGION_METHOD] = { KIND_METADATA, "method" },
	[REGION_CONST_METHOD] = { KIND_METADATA, "const_method" },
	[REGION_METHOD_COUNTERS] = { KIND_METADATA, "method_counters" },
	[REGION_METHOD_DATA] = { KIND_METADATA, "method_data" },
	[REGION_JAVA_THREAD] = { KIND_METADATA, "java_thread" },
	[REGION_STACK] = { KIND_STACK, NULL },
	[REGION_MARKERS] = { KIND_GC, "epoch_marker" },
	[REGION_UNKNOWN_CODE] = { KIND_STUB, "unparsed" },
};

static void resolve_in_region(const struct index *index, const struct region_record *region,
			      uint32_t epoch, struct answer *answer)
{
	answer->kind = region_meanings[region->type].kind;
	answer->what = region_meanings[region->type].what;
	answer->extent = (struct range){ region->start, region->end };
	switch ((enum region_type)region->type) {
	case REGION_ANONYMOUS:
		if (!resolve_anonymous(index, epoch, answer))
			answer_unsure(answer, STATUS_UNKNOWN,
				      "anonymous memory that no known structure claims");
		break;
	case REGION_FILE:
		answer->module = index_string(index, region->name);
		resolve_mapped_buffer(index, epoch, answer);
		break;
	case REGION_MODULE_START:
	case REGION_MODULE:
		resolve_native(index, region->owner, answer);
		if (region->type == REGION_MODULE_START && !answer->name)
			answer_unsure(answer, STATUS_APPROXIMATE,
				      "the log does not say where this library ends");
		break;
	case REGION_HEAP_VIEW:
		resolve_heap(index, answer->address - region->start + index_vm(index)->heap_start,
			     epoch, answer);
		break;
	case REGION_CARD_TABLE:
		resolve_card(index, region, answer);
		break;
	case REGION_GC_TABLE:
	case REGION_METADATA_AREA:
		answer->what = index_string(index, region->name);
		break;
	case REGION_UNKNOWN_CODE:
		answer_unsure(answer, STATUS_UNKNOWN, index_string(index, region->name));
		break;
	case REGION_COMPILED:
		resolve_compiled(index, region->owner, answer);
		answer->freed = index_code(index, region->owner)->freed != NO_ID &&
				epoch >= index_code(index, region->owner)->freed;
		break;
	case REGION_BLOB:
	case REGION_STUB:
		answer->blob = region->start - (region->type == REGION_STUB ? region->owner : 0);
		/* fallthrough */
	case REGION_CODE_HEAP:
		answer->name = index_string(index, region->name);
		if (region->type == REGION_CODE_HEAP && index_run(index) &&
		    index_epoch(index, epoch)->time) {
			answer->what = "unreported";
			answer_unsure(answer, STATUS_UNKNOWN,
				      "the VM reported no code here to the agent");
		}
		break;
	case REGION_CODELET:
		answer->name = index_string(index, region->name);
		answer->bytecode = region->owner == NO_ID ? NULL : answer->name;
		break;
	case REGION_KLASS:
	case REGION_CONSTANT_POOL:
	case REGION_CONSTANT_POOL_CACHE:
		answer->class_id = region->owner;
		resolve_member(index, region->name, answer);
		break;
	case REGION_METHOD:
	case REGION_CONST_METHOD:
	case REGION_METHOD_COUNTERS:
	case REGION_METHOD_DATA:
		resolve_method_part(index, region, answer);
		break;
	case REGION_JAVA_THREAD:
		resolve_member(index, region->name, answer);
		/* fallthrough */
	case REGION_STACK:
		answer->thread = region->owner;
		break;
	case REGION_MARKERS:
	case REGION_TYPE_COUNT:
		break;
	}
}

void resolve(const struct index *index, uint64_t address, uint32_t epoch, struct answer *answer)
{
	*answer = unmapped_answer(address);
	const struct vm_record *vm = index_vm(index);
	if (address >= vm->heap_start && address < vm->heap_end) {
		answer->extent = (struct range){ vm->heap_start, vm->heap_end };
		resolve_heap(index, address, epoch, answer);
		return;
	}
	const struct region_record *region = find_region(index, address, epoch);
	if (region && region->type >= REGION_TYPE_COUNT)
		index_mark_damaged(index);
	else if (region)
		resolve_in_region(index, region, epoch, answer);
	else if (index_run(index) && index_epoch(index, epoch)->time)
		answer_unsure(answer, STATUS_UNKNOWN,
			      "it was not mapped when the agent last looked");
	else if (vm->traits & VM_MAPPINGS_MISSING && address >= NEVER_MAPPED)
		answer_unsure(answer, STATUS_UNKNOWN, "the log does not list all mappings");
}

uint32_t method_line(const struct index *index, uint32_t method, int32_t bci)
{
	if (method == NO_ID || bci < -1)
		return 0;
	const struct method_record *record = index_method(index, method);
	const struct line_record *rows =
		index_records(index, SECTION_LINES, record->first_line, record->line_count);
	return rows ? line_at_bci(rows, record->line_count, MAX(bci, 0)) : 0;
}

unsigned narrow_oop_candidates(const struct index *index, uint64_t value, uint32_t epoch,
			       struct answer candidates[2])
{
	const struct vm_record *vm = index_vm(index);
	if (!(vm->traits & VM_COMPRESSED_OOPS))
		return 0;
	/* One half is enough: a 64-bit read of a reference takes whatever follows it along. */
	unsigned count = 0;
	for (unsigned shift = 0; shift < (is_one_narrow_oop(value) ? 32 : 64); shift += 32) {
		struct answer *candidate = &candidates[count];
		resolve(index, decode_narrow_oop(vm, (uint32_t)(value >> shift)), epoch, candidate);
		count += candidate->kind == KIND_OBJECT &&
			 candidate->address == candidate->extent.start;
	}
	return count;
}
