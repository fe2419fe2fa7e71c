/*
 * In a prologue, an epilogue or a stub the frame is not complete. The instructions say where the
 * return address most likely is; a guess is used only if it leads all the way to the call stub.
 */
#include "hotspot/stack/top_frame.h"

#include "hotspot/code/nmethod.h"
#include "hotspot/vm/cpu.h"

#define MAX_PROLOGUE 96
#define MAX_EPILOGUE 24
#define MAX_GUESSES 12
#define MAX_STUB_PUSHES 24
#define MAX_PUSHED_ARGUMENTS 2

#define OP_PUSH_FP 0x55
#define OP_POP_FP 0x5d
#define OP_RETURN 0xc3
#define FRAME_IS_COMPLETE UINT64_MAX

struct guesses {
	const struct vm *vm;
	const uint64_t *registers;
	struct java_frame frames[MAX_GUESSES];
	size_t count;
};

/* The return address lies `depth` bytes above the stack pointer. */
static void guess_on_stack(struct guesses *guesses, uint64_t depth, uint64_t fp)
{
	uint64_t slot = guesses->registers[REGISTER_SP] + depth;
	guesses->frames[guesses->count++] = (struct java_frame){
		.pc = memory_u64(guesses->vm->memory, slot), .sp = slot + POINTER_SIZE, .fp = fp
	};
}

static void guess(struct guesses *guesses, uint64_t pc, uint64_t sp, uint64_t fp)
{
	guesses->frames[guesses->count++] = (struct java_frame){ .pc = pc, .sp = sp, .fp = fp };
}

/* C1 passes the arguments of some stubs on the stack, below its frame. */
static unsigned count_pops(const struct memory *memory, uint64_t pc)
{
	const uint8_t high_register = 0x41, pop = 0x58, any_register = 7;
	unsigned count = 0;
	for (; count < MAX_PUSHED_ARGUMENTS; count++) {
		pc += memory_unsigned(memory, pc, 1) == high_register;
		if ((memory_unsigned(memory, pc++, 1) & ~any_register) != pop)
			break;
	}
	return count;
}

/* A stub may have pushed any registers, but a direct call to it is hardly a coincidence. */
static void guess_by_call_target(struct guesses *guesses, struct range stub)
{
	const struct memory *memory = guesses->vm->memory;
	const uint64_t *r = guesses->registers;
	for (uint64_t depth = 0; depth <= MAX_STUB_PUSHES * POINTER_SIZE; depth += POINTER_SIZE) {
		uint64_t pc = memory_u64(memory, r[REGISTER_SP] + depth);
		if (call_length_before(memory, pc, stub)) {
			bool has_frame = r[REGISTER_FP] == r[REGISTER_SP] + depth - POINTER_SIZE;
			guess_on_stack(guesses, depth,
				       has_frame ? memory_u64(memory, r[REGISTER_FP])
						 : r[REGISTER_FP]);
			guesses->frames[guesses->count - 1].sp +=
				count_pops(memory, pc) * POINTER_SIZE;
			return;
		}
	}
}

static void guess_frameless(struct guesses *guesses)
{
	const struct vm *vm = guesses->vm;
	const uint64_t *r = guesses->registers;
	uint64_t sp = r[REGISTER_SP], fp = r[REGISTER_FP], top = frame_slot(vm, sp, 0);
	guess_on_stack(guesses, 0, fp);
	guess_on_stack(guesses, POINTER_SIZE, top);
	/*
	 * Adapters and the interpreter's entries hold the caller's sp in r13, and its exits in rbx.
	 */
	guess(guesses, top, r[REGISTER_R13], fp);
	guess(guesses, r[REGISTER_RAX], r[REGISTER_R13], fp);
	guess(guesses, top, r[REGISTER_RBX], fp);
	guess(guesses, r[REGISTER_R13], r[REGISTER_RBX], fp);
	guess(guesses, r[REGISTER_RAX], sp, fp);
}

/* Compiled code uses the frame pointer for values, or leaves an older frame's in it. */
static void guess_by_frame_pointer(struct guesses *guesses, bool interpreted)
{
	const struct vm *vm = guesses->vm;
	const uint64_t *r = guesses->registers;
	uint64_t fp = r[REGISTER_FP], pc = frame_slot(vm, fp, SLOT_RETURN_PC);
	if (interpreted || follows_call(vm, pc))
		guess(guesses, pc, fp + SLOT_CALLER_FRAME * POINTER_SIZE,
		      frame_slot(vm, fp, SLOT_CALLER_FP));
	if (interpreted)
		guess(guesses, pc, r[REGISTER_R13], frame_slot(vm, fp, SLOT_CALLER_FP));
}

/* "sub rsp, N" or "add rsp, N": gives its length and sets N, or gives 0. */
static size_t match_adjustment(const uint8_t *code, uint8_t operand, uint64_t *amount)
{
	if (code[0] != 0x48 || (code[1] != 0x83 && code[1] != 0x81) || code[2] != operand)
		return 0;
	*amount = code[1] == 0x83 ? code[3] : load_u32(code + 3);
	return code[1] == 0x83 ? 4 : 7;
}

/* How far the prologue has moved the stack pointer by `pc`. */
static uint64_t prologue_depth(const struct vm *vm, uint64_t entry, uint64_t pc)
{
	static const uint8_t stack_bang[] = { 0x89, 0x84, 0x24 }, sub_sp = 0xec;
	uint8_t code[MAX_PROLOGUE + 8];
	uint64_t depth = 0, amount;
	if (pc <= entry)
		return 0;
	if (pc - entry > MAX_PROLOGUE || !memory_read(vm->memory, entry, code, sizeof(code)))
		return FRAME_IS_COMPLETE;
	for (size_t at = 0; at < pc - entry;) {
		if (match_adjustment(code + at, sub_sp, &amount))
			return FRAME_IS_COMPLETE;
		bool pushes = code[at] == OP_PUSH_FP;
		depth += pushes ? POINTER_SIZE : 0;
		at += memcmp(code + at, stack_bang, sizeof(stack_bang)) ? 1 : 7;
	}
	return depth;
}

/* How much of the frame is left, if "add rsp, N; pop rbp" has begun and no return has followed. */
static uint64_t epilogue_depth(const struct vm *vm, uint64_t pc, uint64_t frame_size)
{
	const uint8_t add_sp = 0xc4;
	uint8_t code[MAX_EPILOGUE + 8];
	uint64_t amount;
	memory_read(vm->memory, pc - MAX_EPILOGUE, code, sizeof(code));
	if (code[MAX_EPILOGUE] == OP_RETURN)
		return 0;
	for (size_t at = MAX_EPILOGUE; at--;) {
		size_t end = at + match_adjustment(code + at, add_sp, &amount);
		if (end == at || end > MAX_EPILOGUE || code[end] != OP_POP_FP ||
		    amount + 2 * POINTER_SIZE != frame_size)
			continue;
		if (end == MAX_EPILOGUE)
			return POINTER_SIZE;
		return memchr(code + end, OP_RETURN, MAX_EPILOGUE - end) ? FRAME_IS_COMPLETE : 0;
	}
	return FRAME_IS_COMPLETE;
}

/* Adds the most likely caller of a compiled frame that is not complete. False if it is complete. */
static bool guess_in_method(struct guesses *guesses, const struct code_record *code, uint64_t pc)
{
	const struct vm *vm = guesses->vm;
	const uint64_t *r = guesses->registers;
	uint64_t size = frame_size_of(vm, code->blob);
	uint64_t entry =
		code->osr_entry && pc >= code->osr_entry ? code->osr_entry : code->verified_entry;
	uint64_t depth =
		code->osr_entry && pc < entry ? FRAME_IS_COMPLETE : prologue_depth(vm, entry, pc);
	if (depth == FRAME_IS_COMPLETE)
		depth = epilogue_depth(vm, pc, size);
	if (depth != FRAME_IS_COMPLETE)
		guess_on_stack(guesses, depth,
			       depth ? frame_slot(vm, r[REGISTER_SP], 0) : r[REGISTER_FP]);
	return depth != FRAME_IS_COMPLETE;
}

/*
 * A method's entry runs with its caller's frame pointer, which may be that of a much older frame.
 */
static bool is_in_method_entry(const struct frame_walker *walker, const struct java_frame *top)
{
	const struct vm *vm = walker->vm;
	const struct vm_entries *entries = &vm->entries;
	uint64_t codelet = walker->interpreter.start;
	for (uint64_t size;
	     (size = vm_get(vm, codelet, entries->codelet_size)) && codelet + size <= top->pc;)
		codelet += size;
	char description[32];
	memory_string(vm->memory, vm_get(vm, codelet, entries->codelet_description), description,
		      sizeof(description));
	return !strncmp(description, "method entry", strlen("method entry")) &&
	       top->bcp >= top->sp && top->bcp <= top->fp;
}

static struct java_exit walk_from_caller(struct frame_walker *walker, const struct java_frame *top,
					 uint64_t blob, uint32_t code, struct java_frame caller)
{
	if (code == NO_ID) {
		add_stub_frame(walker, top);
	} else {
		add_compiled_frame(walker, top, blob, code);
	}
	return walk_java_frames(walker, caller);
}

static bool is_return_address(struct frame_walker *walker, const struct java_frame *top,
			      struct java_frame caller)
{
	struct frame_walker strict = *walker;
	strict.guessing = true;
	return caller.sp >= top->sp && range_contains(walker->cache.range, caller.pc) &&
	       leads_to_call_stub(&strict, caller);
}

struct java_exit walk_from_registers(struct frame_walker *walker, const struct registers *registers)
{
	const struct vm *vm = walker->vm;
	const uint64_t *r = registers->value;
	struct java_frame top = { r[REGISTER_PC], r[REGISTER_SP], r[REGISTER_FP], r[REGISTER_R13],
				  .interrupted = true };
	struct guesses guesses = { .vm = vm, .registers = r };
	bool interpreted = range_contains(walker->interpreter, top.pc);
	uint64_t blob = interpreted ? 0 : blob_at(&walker->cache, top.pc).start;
	uint32_t code = blob ? known_code(vm, blob) : NO_ID;

	bool likely_complete =
		interpreted     ? !is_in_method_entry(walker, &top)
		: code != NO_ID ? !guess_in_method(&guesses, &vm->model->codes.items[code], top.pc)
				: false;
	if (likely_complete && leads_to_call_stub(walker, top))
		return walk_java_frames(walker, top);
	if (blob && code == NO_ID)
		guess_by_call_target(&guesses, blob_at(&walker->cache, top.pc));
	guess_frameless(&guesses);
	if (code == NO_ID)
		guess_by_frame_pointer(&guesses, interpreted);
	for (size_t i = 0; i < guesses.count; i++)
		if (is_return_address(walker, &top, guesses.frames[i]))
			return walk_from_caller(walker, &top, blob, code, guesses.frames[i]);
	bool has_frame = interpreted || (blob && frame_size_of(vm, blob));
	for (unsigned pushed = 0; has_frame && pushed <= (code == NO_ID ? 0 : MAX_PUSHED_ARGUMENTS);
	     pushed++) {
		struct java_frame frame = top;
		frame.sp += pushed * POINTER_SIZE;
		if (leads_to_call_stub(walker, frame))
			return walk_java_frames(walker, frame);
	}

	/* The call stub itself has its frame, and no Java frame above it. */
	struct java_frame in_call_stub = { .pc = walker->call_stub_return,
					   .sp = top.sp,
					   .fp = top.fp };
	if (!interpreted && code == NO_ID && leads_to_call_stub(walker, in_call_stub))
		return walk_java_frames(walker, in_call_stub);
	if (code != NO_ID)
		add_compiled_frame(walker, &top, blob, code);
	else if (!interpreted || !add_interpreted_frame(walker, &top))
		add_stub_frame(walker, &top);
	return (struct java_exit){
		.failure = "the thread was stopped where its frame is not complete"
	};
}
