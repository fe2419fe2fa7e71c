/*
 * A compiled frame at a call has a map of its references. Any other frame is searched word by word,
 * so a dead local, or a number that equals an object's address, keeps that object.
 */
#include "hotspot/code/code_cache.h"
#include "hotspot/code/nmethod.h"
#include "hotspot/stack/roots.h"
#include "hotspot/stack/stack_chunks.h"
#include "hotspot/stack/threads.h"
#include "hotspot/vm/cpu.h"
#include "hotspot/vm/packed.h"
#include "model/oops.h"

#define MAX_OOP_MAPS (1 << 20)
#define MAX_FRAME_SIZE MIB
#define MAX_STACK_SIZE (256 * MIB)
#define MAX_OBJECT_TABLE_SIZE MIB
#define SLOT_SIZE 4
#define STACK_PAGE 4096

/* A map numbers the parts of the CPU's registers first, and then the slots of the stack. */
#define MAX_REGISTER_SLOTS 4096

struct frame_scan {
	struct vm *vm;
	struct code_cache cache;
	struct root_visitor visitor;
	struct root root;
	struct id_map seen;     /* as keys: the blobs of frames, and where frozen frames start */
	struct id_map searched; /* as keys: the pages of stacks whose frames are lost */
};

static void visit_value(struct frame_scan *scan, uint64_t value)
{
	scan->root.object = value;
	if (value)
		scan->visitor.visit(scan->visitor.context, scan->root);
}

static void visit_narrow(struct frame_scan *scan, uint32_t bits)
{
	const struct vm_record *facts = &scan->vm->model->vm;
	if (bits && vm_has(scan->vm, VM_COMPRESSED_OOPS))
		visit_value(scan, decode_oop(facts, bits));
}

static void search_word(struct frame_scan *scan, uint64_t word, bool may_be_narrow)
{
	scan->root.approximate = true;
	visit_value(scan, word);
	if (may_be_narrow) {
		visit_narrow(scan, word);
		visit_narrow(scan, word >> 32);
	}
	scan->root.approximate = false;
}

static void search(struct frame_scan *scan, struct range slots, bool may_be_narrow)
{
	for (uint64_t slot = slots.start; slot < slots.end; slot += POINTER_SIZE)
		search_word(scan, memory_u64(scan->vm->memory, slot), may_be_narrow);
}

/* The address of the entries for a pc, and their number; 0 if there is no such map. */
static uint64_t find_oop_map(const struct vm *vm, uint64_t blob, uint64_t offset, uint32_t *count)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t set = vm_get(vm, blob, entries->blob_oop_maps);
	uint64_t maps = set ? MIN(vm_get(vm, set, entries->oop_maps_count), MAX_OOP_MAPS) : 0;
	uint64_t pairs = set + entries->oop_maps_size.value,
		 pair_size = entries->oop_map_pair_size.value;
	for (uint64_t i = 0; i < maps; i++) {
		/* JDK 8 has an array of pointers; later releases, pairs of a pc and an offset. */
		uint64_t entry =
			pair_size ? pairs + i * pair_size
				  : vm_pointer_at(vm, vm_get(vm, set, entries->oop_maps_data), i);
		if (vm_get(vm, entry, entries->oop_map_pc) != offset)
			continue;
		uint64_t map = pair_size ? pairs + maps * pair_size +
						   vm_get(vm, entry, entries->oop_map_offset)
					 : entry;
		*count = vm_get(vm, map, entries->oop_map_count);
		return pair_size ? map + entries->oop_map_size.value
				 : vm_get(vm, map, entries->oop_map_data);
	}
	return 0;
}

/* False if the frame has no map. */
static bool read_oop_map(struct frame_scan *scan, const struct frame_record *frame,
			 const struct code_record *code)
{
	const struct vm *vm = scan->vm;
	const struct vm_entries *entries = &vm->entries;
	uint32_t count;
	uint64_t map = find_oop_map(vm, code->blob, frame->pc - code->start, &count);
	uint64_t first_stack_slot = vm_static(vm, entries->first_stack_slot);
	if (!map || !first_stack_slot || first_stack_slot > MAX_REGISTER_SLOTS ||
	    entries->missing[CAP_OOP_MAPS])
		return false;
	struct span bytes = memory_view(vm->memory, map);
	struct cursor stream = { bytes.bytes, bytes.size, !bytes.bytes };
	for (; count && !stream.failed; count--) {
		uint32_t entry = cursor_unsigned5(&stream, vm->release.unsigned5_bias);
		uint32_t shift = entries->oop_map_slot_shift.value % 32,
			 type = entry & ((1U << shift) - 1), place = entry >> shift;
		if (type == entries->oop_map_saved.value || type == entries->oop_map_derived.value)
			cursor_unsigned5(&stream, vm->release.unsigned5_bias);
		/* The only register that lives across a call is the frame pointer, which the callee
		 * saved. */
		uint64_t slot = place < first_stack_slot
					? frame->sp - SLOT_CALLER_FRAME * POINTER_SIZE
					: frame->sp + (place - first_stack_slot) * SLOT_SIZE;
		if (type == entries->oop_map_oop.value)
			visit_value(scan, memory_u64(vm->memory, slot));
		else if (type == entries->oop_map_narrow.value)
			visit_narrow(scan, memory_unsigned(vm->memory, slot, SLOT_SIZE));
	}
	return !stream.failed;
}

static const struct code_record *code_of(const struct frame_scan *scan,
					 const struct frame_record *frame)
{
	const struct vm *vm = scan->vm;
	uint64_t blob = blob_at(&scan->cache, frame->pc).start;
	uint32_t id = blob ? known_code(vm, blob) : NO_ID;
	return id == NO_ID ? NULL : &vm->model->codes.items[id];
}

/*
 * Where the arguments end that an interpreted frame has passed to a compiled one. Those are copies,
 * which no collection updates.
 */
static uint64_t end_of_passed_arguments(const struct vm *vm, const struct code_record *callee,
					struct range slots)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t fp = vm_pointer_at(vm, slots.start, SLOT_CALLER_FP - SLOT_CALLER_FRAME);
	uint64_t method = vm_get(vm, callee->blob, entries->nmethod_method);
	uint64_t words =
		vm_get(vm, vm_get(vm, method, entries->method_const), entries->parameter_words);
	uint64_t end = frame_pointer_slot(vm->memory, fp, SLOT_LAST_SP) + words * POINTER_SIZE;
	return range_contains(slots, fp) && end >= slots.start && end < fp ? end : slots.start;
}

static void visit_constants(struct frame_scan *scan, const struct code_record *code)
{
	if (!code || !id_map_visit(&scan->seen, code->blob))
		return;
	struct range table = nmethod_objects(scan->vm, code->blob);
	for (uint64_t slot = table.start;
	     slot < table.end && table.end - table.start < MAX_OBJECT_TABLE_SIZE;
	     slot += POINTER_SIZE)
		visit_value(scan, memory_u64(scan->vm->memory, slot));
}

static void scan_stack(struct frame_scan *scan, const struct stack_record *stack)
{
	const struct vm *vm = scan->vm;
	const struct frame_record *frames = vm->model->frames.items + stack->first_frame;
	struct range heap = { vm->model->vm.heap_start, vm->model->vm.heap_end };
	uint64_t done = 0;
	const struct code_record *mapped_callee = NULL;
	for (uint32_t depth = 0; depth < stack->frame_count; depth++) {
		const struct frame_record *frame = &frames[depth];
		/* The collector compresses or colours the references of frozen frames. */
		bool is_frozen = range_contains(heap, frame->sp);
		if (frame->kind == FRAME_NATIVE || frame->kind == FRAME_SIGNAL ||
		    frame->kind == FRAME_INLINED)
			continue;
		uint64_t next = depth + 1 < stack->frame_count ? frame[1].sp : frame->sp;
		uint64_t end = frame->size ? frame->sp + frame->size : next;
		struct range slots = { range_contains((struct range){ frame->sp, end }, done)
					       ? done
					       : frame->sp,
				       end };
		const struct code_record *code =
			frame->kind == FRAME_COMPILED ? code_of(scan, frame) : NULL;
		bool has_map = code && !is_frozen && !(frame->traits & FRAME_INTERRUPTED);
		scan->root.frame = depth;
		visit_constants(scan, code);
		if (is_frozen)
			id_map_visit(&scan->seen, frame->sp);
		if (mapped_callee && frame->kind == FRAME_INTERPRETED)
			slots.start = end_of_passed_arguments(vm, mapped_callee,
							      (struct range){ done, end });
		mapped_callee = has_map && read_oop_map(scan, frame, code) ? code : NULL;
		if (!mapped_callee && slots.end - slots.start < MAX_FRAME_SIZE)
			search(scan, slots, frame->kind != FRAME_INTERPRETED || is_frozen);
		done = end;
	}
}

static void search_lost_frames(struct frame_scan *scan, const struct stack_record *stack)
{
	const struct vm *vm = scan->vm;
	struct range rest = thread_stack(vm, stack->address);
	uint64_t last =
		stack->frame_count
			? vm->model->frames.items[stack->first_frame + stack->frame_count - 1].sp
			: 0;
	rest.start = range_contains(rest, last) ? align_up(last, POINTER_SIZE) : rest.start;
	scan->root.frame = NO_ID;
	if (rest.end - rest.start > MAX_STACK_SIZE)
		return;
	/* Damaged bounds may overlap or span holes, so only what the core holds is searched, and
	 * once. */
	for (uint64_t at = rest.start, end; at < rest.end; at = end) {
		struct span span = vm->memory->view_written(vm->memory, at);
		end = at +
		      MIN(rest.end - at, span.bytes ? STACK_PAGE - at % STACK_PAGE : span.size);
		if (span.bytes && id_map_visit(&scan->searched, at))
			search(scan, (struct range){ at, end }, true);
	}
}

/* A continuation need not be a virtual thread's. */
static void search_unlisted_chunk(void *context, uint64_t chunk)
{
	struct frame_scan *scan = context;
	struct range frames = frames_of_chunk(scan->vm, chunk);
	if (frames.end - frames.start <= MAX_FRAME_SIZE &&
	    id_map_get(&scan->seen, frames.start) == NO_ID)
		search(scan, frames, true);
}

void visit_frame_roots(struct vm *vm, struct root_visitor visitor)
{
	const struct model *model = vm->model;
	struct frame_scan scan = { vm, find_code_cache(vm), visitor, .root.kind = ROOT_FRAME };
	for (uint32_t id = 0; id < model->stacks.count; id++) {
		const struct stack_record *stack = &model->stacks.items[id];
		scan.root.stack = id;
		if (stack->traits & STACK_JAVA)
			scan_stack(&scan, stack);
		if (stack->cut_reason && stack->address)
			search_lost_frames(&scan, stack);
	}
	scan.root.frame = 0;
	VECTOR_FOR_EACH(held, &vm->running_registers) {
		scan.root.stack = held->stack;
		search_word(&scan, held->value, true);
	}
	scan.root.stack = scan.root.frame = NO_ID;
	for_each_stack_chunk(vm, search_unlisted_chunk, &scan);
	id_map_free(&scan.seen);
	id_map_free(&scan.searched);
}
