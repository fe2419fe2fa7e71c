#include "hotspot/stack/frames.h"

#include "hotspot/code/methods.h"
#include "hotspot/code/nmethod.h"
#include "hotspot/stack/frame_locks.h"
#include "hotspot/vm/cpu.h"

#define ACC_NATIVE 0x0100

/* Arguments that were passed on the stack lie between a return barrier and its entry frame. */
#define MAX_STACK_ARGUMENT_WORDS 256

/* Newer releases, and all stack chunks, give the place of the locals in words from the frame
 * pointer. */
#define MAX_LOCALS_WORDS (UINT64_C(1) << 17)

struct frame_walker frame_walker_for(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t queue = vm_static(vm, entries->interpreter_queue),
		 start = vm_get(vm, queue, entries->queue_buffer);
	return (struct frame_walker){
		.vm = vm,
		.cache = find_code_cache(vm),
		.interpreter = { start, start + vm_get(vm, queue, entries->queue_end) },
		.call_stub_return = vm_static(vm, entries->call_stub_return),
	};
}

struct java_frame read_anchor(const struct vm *vm, uint64_t anchor)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t sp = vm_get(vm, anchor, entries->anchor_sp);
	return (struct java_frame){ .pc = vm_get(vm, anchor, entries->anchor_pc)
						  ?: frame_slot(vm, sp, -1),
				    .sp = sp,
				    .fp = vm_get(vm, anchor, entries->anchor_fp) };
}

static void push_frame(struct frame_walker *walker, const struct java_frame *frame,
		       enum frame_kind kind, uint32_t method, int32_t bci, unsigned traits)
{
	traits |= frame->interrupted ? FRAME_INTERRUPTED : 0;
	if (!walker->dry)
		VECTOR_PUSH(&walker->vm->model->frames,
			    { frame->pc, frame->sp, method, bci, kind, traits, frame->size });
}

void add_stub_frame(struct frame_walker *walker, const struct java_frame *frame)
{
	push_frame(walker, frame, FRAME_STUB, NO_ID, NO_BCI, 0);
}

bool add_interpreted_frame(struct frame_walker *walker, const struct java_frame *frame)
{
	struct vm *vm = walker->vm;
	uint64_t method = frame_slot(vm, frame->fp, SLOT_METHOD);
	uint32_t id = range_contains(walker->stack, frame->fp) && frame->fp >= frame->sp
			      ? method_id_of(vm, method)
			      : NO_ID;
	if (id == NO_ID)
		return false;
	const struct method_record *record = &vm->model->methods.items[id];
	uint64_t bytecodes = vm_get(vm, method, vm->entries.method_const) + record->bytecode_offset;
	uint64_t bci = frame->bcp - bytecodes;
	/* For the time of a full collection, JDK 8 stores the index in place of the pointer. */
	uint64_t saved = frame_slot(vm, frame->fp, vm->release.bcp_slot);
	if (bci >= record->bytecode_size)
		bci = saved < record->bytecode_size && vm_has(vm, VM_IN_COLLECTION)
			      ? saved
			      : saved - bytecodes;
	struct java_frame sized = *frame;
	uint64_t locals = frame_slot(vm, frame->fp, vm->release.bcp_slot + 1);
	locals = locals < MAX_LOCALS_WORDS ? frame->fp + locals * POINTER_SIZE : locals;
	sized.size = locals - frame->fp < MAX_LOCALS_WORDS * POINTER_SIZE
			     ? locals + POINTER_SIZE - frame->sp
			     : 0;
	if (memory_unsigned(vm->memory, method + vm->entries.method_access.value, 2) & ACC_NATIVE)
		push_frame(walker, &sized, FRAME_INTERPRETED, id, NO_BCI, FRAME_NATIVE_METHOD);
	else if (bci < record->bytecode_size)
		push_frame(walker, &sized, FRAME_INTERPRETED, id, (int32_t)bci, 0);
	else
		return false;
	if (!walker->dry)
		add_interpreted_locks(walker, frame->fp);
	return true;
}

/* The first PcDesc at or after an offset, or NULL. */
static const struct pc_record *pc_from(const struct model *model, const struct code_record *code,
				       uint64_t offset)
{
	uint32_t low = 0, high = code->pc_count;
	if ((uint64_t)code->first_pc + high > model->pcs.count)
		return NULL;
	while (low < high) {
		uint32_t middle = (low + high) / 2;
		if (model->pcs.items[code->first_pc + middle].offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low < code->pc_count ? &model->pcs.items[code->first_pc + low] : NULL;
}

bool follows_call(const struct vm *vm, uint64_t pc)
{
	const uint64_t call_relative = 0xe8, call_register = 0xd0ff, any_register = 0x0700;
	return memory_unsigned(vm->memory, pc - 5, 1) == call_relative ||
	       (memory_unsigned(vm->memory, pc - 2, 2) & ~any_register) == call_register;
}

bool add_compiled_frame(struct frame_walker *walker, const struct java_frame *frame, uint64_t blob,
			uint32_t id)
{
	struct vm *vm = walker->vm;
	const struct model *model = vm->model;
	const struct code_record code = model->codes.items[id];
	struct java_frame at = *frame;
	at.size = frame_size_of(vm, blob);
	/* A deoptimized frame returns into a stub of its method, and keeps its own pc in a slot. */
	if (!at.interrupted && at.pc >= code.stubs && code.tier) {
		uint64_t original = memory_u64(
			vm->memory, at.sp + vm_get(vm, blob, vm->entries.nmethod_original_pc));
		at.pc = range_contains((struct range){ code.start, code.end }, original) ? original
											 : at.pc;
	}
	const struct pc_record *pc = pc_from(model, &code, at.pc - code.start + at.interrupted);
	bool exact = pc && !at.interrupted && pc->offset == at.pc - code.start;
	if (!code.tier || !pc) {
		push_frame(walker, &at, FRAME_COMPILED, code.method, NO_BCI,
			   code.tier ? FRAME_APPROXIMATE : FRAME_NATIVE_METHOD);
		return true;
	}
	uint32_t innermost = model->frames.count;
	for (uint32_t scope = pc->scope, above = model->scopes.count; scope < above;
	     above = scope, scope = model->scopes.items[scope].caller) {
		const struct scope_record *level = &model->scopes.items[scope];
		push_frame(walker, &at, level->caller == NO_ID ? FRAME_COMPILED : FRAME_INLINED,
			   level->method, level->bci, exact ? 0 : FRAME_APPROXIMATE);
	}
	if (exact && !walker->dry)
		add_compiled_locks(walker, blob, pc->offset, at.sp, innermost);
	/*
	 * Only a call to a leaf routine has no PcDesc, and nothing but that routine lies above it.
	 */
	return exact || at.interrupted || !walker->dry ||
	       (walker->at_first_frame && (!walker->guessing || follows_call(vm, at.pc)));
}

static struct java_frame caller_by_size(const struct vm *vm, const struct java_frame *frame,
					uint64_t size)
{
	uint64_t sp = frame->sp + size;
	return (struct java_frame){ .pc = frame_slot(vm, sp, -1),
				    .sp = sp,
				    .fp = frame_slot(vm, sp, -2) };
}

static struct java_frame caller_by_fp(const struct vm *vm, uint64_t fp, uint64_t sp)
{
	return (struct java_frame){ .pc = frame_slot(vm, fp, SLOT_RETURN_PC),
				    .sp = sp,
				    .fp = frame_slot(vm, fp, SLOT_CALLER_FP) };
}

static bool is_continuation_entry(const struct model *model, const struct code_record *code)
{
	return !code->tier && code->method < model->methods.count &&
	       !strcmp(model_text(model, model->methods.items[code->method].name), "enterSpecial");
}

static void note_continuation_entry(struct frame_walker *walker)
{
	if (!walker->dry && walker->continuation_end == NO_ID)
		walker->continuation_end = walker->vm->model->frames.count;
}

/* NOLINTBEGIN(misc-no-recursion): in_barrier ends it at the second level */

/* The oldest thawed frame of a virtual thread returns to a stub that thaws more. */
static bool pass_return_barrier(struct frame_walker *walker, struct java_frame *frame)
{
	const struct model *model = walker->vm->model;
	if (walker->in_barrier)
		return false;
	VECTOR_FOR_EACH(code, &model->codes) {
		if (!is_continuation_entry(model, code))
			continue;
		struct java_frame entry = { .pc = code->stubs - 1, .sp = frame->sp };
		walker->in_barrier = true;
		while (entry.sp - frame->sp < MAX_STACK_ARGUMENT_WORDS * POINTER_SIZE &&
		       !leads_to_call_stub(walker, entry))
			entry.sp += POINTER_SIZE;
		walker->in_barrier = false;
		*frame = entry;
		return true;
	}
	return false;
}

static bool is_return_barrier(const struct vm *vm, const struct java_frame *frame, uint64_t blob)
{
	char name[64];
	memory_string(vm->memory, vm_get(vm, blob, vm->entries.blob_name), name, sizeof(name));
	return !frame->interrupted && vm->release.has_continuations &&
	       (strcasestr(name, "continuation") || !strcmp(name, "StubRoutines (2)"));
}

/* Adds the frame and moves to its caller. Gives NULL, or why that cannot be done. */
static const char *step(struct frame_walker *walker, struct java_frame *frame)
{
	struct vm *vm = walker->vm;
	if (range_contains(walker->interpreter, frame->pc)) {
		if (!add_interpreted_frame(walker, frame))
			return "an interpreted frame names no method";
		*frame = caller_by_fp(vm, frame->fp, frame_slot(vm, frame->fp, SLOT_CALLER_SP));
		return NULL;
	}
	uint64_t blob = blob_at(&walker->cache, frame->pc).start;
	if (!blob)
		return "a return address is not in Java code";
	uint32_t code = known_code(vm, blob);
	uint64_t size = frame_size_of(vm, blob);
	if (code == NO_ID && !walker->at_first_frame && is_return_barrier(vm, frame, blob) &&
	    pass_return_barrier(walker, frame))
		return NULL;
	if (code != NO_ID && is_continuation_entry(vm->model, &vm->model->codes.items[code]))
		note_continuation_entry(walker);
	if (code == NO_ID)
		add_stub_frame(walker, frame);
	else if (!add_compiled_frame(walker, frame, blob, code))
		return "a return address follows no call";
	if (size)
		*frame = caller_by_size(vm, frame, size);
	else if (code == NO_ID && frame->fp >= frame->sp)
		*frame = caller_by_fp(vm, frame->fp, frame->fp + SLOT_CALLER_FRAME * POINTER_SIZE);
	else
		return "a stub's frame has no known size";
	return NULL;
}

static struct java_exit leave_call_stub(struct frame_walker *walker, const struct java_frame *frame)
{
	const struct vm *vm = walker->vm;
	uint64_t wrapper = frame_slot(vm, frame->fp, SLOT_CALL_WRAPPER);
	if (frame->fp < frame->sp || wrapper <= frame->fp ||
	    !range_contains(walker->stack, wrapper))
		return (struct java_exit){ .failure = "the frame of the call stub is damaged" };
	add_stub_frame(walker, frame);
	struct java_frame caller =
		caller_by_fp(vm, frame->fp, frame->fp + SLOT_CALLER_FRAME * POINTER_SIZE);
	struct java_exit exit = { .anchor = read_anchor(
					  vm, wrapper + vm->entries.wrapper_anchor.value) };
	exit.caller.value[REGISTER_PC] = caller.pc;
	exit.caller.value[REGISTER_SP] = caller.sp;
	exit.caller.value[REGISTER_FP] = caller.fp;
	if (exit.anchor.sp <= frame->fp)
		exit.anchor.sp = 0;
	return exit;
}

struct java_exit walk_java_frames(struct frame_walker *walker, struct java_frame frame)
{
	/* Only the step over a return barrier may leave the stack pointer where it is. */
	unsigned steps_in_place = 0;
	for (bool first = true; frame.pc != walker->call_stub_return; first = false) {
		uint64_t sp = frame.sp;
		walker->at_first_frame = first;
		const char *failure = range_contains(walker->stack, sp)
					      ? step(walker, &frame)
					      : "a frame lies outside the stack";
		steps_in_place = frame.sp == sp ? steps_in_place + 1 : 0;
		if (!failure && (frame.sp < sp || steps_in_place > 1))
			failure = "a frame does not lie below its caller";
		if (failure)
			return (struct java_exit){ .failure = failure };
	}
	return leave_call_stub(walker, &frame);
}

bool leads_to_call_stub(struct frame_walker *walker, struct java_frame frame)
{
	struct frame_walker trial = *walker;
	trial.dry = true;
	return !walk_java_frames(&trial, frame).failure;
}

/* NOLINTEND(misc-no-recursion) */
