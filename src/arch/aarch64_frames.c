/*
 * A call leaves its return address in a register, where it stays long after it has lost its
 * meaning. So a stale caller looks just like the true one, and only the code can tell them apart.
 */
#include "arch/aarch64_frames.h"

#include "arch/aarch64_exits.h"

#define MAX_PROLOGUE (128 * INSTRUCTION)
#define MAX_FRAME_SETUP (32 * INSTRUCTION)
#define MAX_EXIT (8 * INSTRUCTION)
#define MAX_BARRIER (96 * INSTRUCTION)
#define MAX_INTERPRETER_SIZE MIB

#define OP_ENTER 0x910003fd         /* mov x29, sp */
#define OP_POP_LINK 0xa8c17bfd      /* ldp x29, x30, [sp], #16 */
#define OP_ALIGN_INTO_SP 0x927cec1f /* and sp, xN, #-16 */
#define OP_MOVE_INTO_SP 0x9100001f  /* mov sp, xN */

static struct code_exit find_exit(const struct memory *memory, const struct code_site *site,
				  const struct registers *registers, enum unknown_jumps jumps)
{
	struct aarch64_machine machine;
	aarch64_start(&machine, memory, registers, site->interrupted);
	return aarch64_find_exit(&machine, site->extent, jumps);
}

static enum traced_frame leave_by(const struct code_exit *exit, struct registers *registers)
{
	if (exit->flow == FLOW_STOP)
		return TRACED_NOTHING;
	*registers = exit->registers;
	return TRACED_CALLER;
}

static enum traced_frame leave_by_link(const struct code_site *site, struct registers *registers,
				       uint64_t caller_sp)
{
	registers->value[PC] = registers->value[LR];
	registers->value[SP] = caller_sp;
	return site->interrupted ? TRACED_CALLER : TRACED_NOTHING;
}

/* Replays a method's prologue up to the pc. False if the frame is complete by then. */
static bool undo_prologue(const struct memory *memory, const struct code_site *site,
			  struct registers *registers)
{
	const uint64_t entry_sp = GIB, entry_fp = 1, pc = registers->value[PC];
	if (!site->entry || pc - site->entry > MAX_PROLOGUE)
		return false;
	struct registers at_entry = { { [FP] = entry_fp, [SP] = entry_sp, [PC] = site->entry } };
	struct aarch64_machine machine;
	aarch64_start(&machine, memory, &at_entry, true);
	bool has_saved_link = false;
	for (struct value target; machine.pc < pc;) {
		aarch64_step(&machine, &target);
		for (size_t i = 0; i < machine.store_count; i++)
			has_saved_link |= machine.stores[i].address == entry_sp - WORD;
		if (!machine.x[SP].known ||
		    (has_saved_link && entry_sp - machine.x[SP].bits >= site->frame_size))
			return false;
	}
	uint64_t caller_sp = registers->value[SP] + (entry_sp - machine.x[SP].bits);
	if (has_saved_link)
		registers->value[FP] = memory_u64(memory, caller_sp - 2 * WORD);
	return leave_by_link(site, registers, caller_sp) == TRACED_CALLER;
}

static enum traced_frame trace_method(const struct memory *memory, const struct code_site *site,
				      struct registers *registers)
{
	uint64_t *r = registers->value;
	if (!site->frame_size || r[PC] < site->entry)
		return leave_by_link(site, registers, r[SP]);
	if (site->interrupted && undo_prologue(memory, site, registers))
		return TRACED_CALLER;
	struct code_exit exit = find_exit(memory, site, registers, NO_JUMP_LEAVES);
	uint64_t caller_sp = exit.registers.value[SP];
	if (exit.flow != FLOW_STOP && caller_sp - r[SP] < site->frame_size)
		return leave_by(&exit, registers);
	/* Around a call of a collector's barrier, a method saves registers below its frame. */
	r[SP] = exit.flow == FLOW_STOP ? exit.resting_sp : caller_sp - site->frame_size;
	return TRACED_OWN_FRAME;
}

/* The two instructions with which a method entry of the interpreter links its frame. */
struct frame_setup {
	uint64_t sets_fp;         /* add x29, sp, #N */
	uint64_t saves_caller_sp; /* stp xzr, xS, [sp, #N - 16] */
	unsigned caller_sp;       /* S, which differs between releases */
};

static bool find_frame_setup(const struct memory *memory, struct range code,
			     struct frame_setup *setup)
{
	code.end = code.start + MIN(code.end - code.start, MAX_INTERPRETER_SIZE);
	for (uint64_t at = align_up(code.start, INSTRUCTION); at < code.end; at += INSTRUCTION) {
		uint32_t add = instruction_at(memory, at);
		if ((add & 0xffc003ff) != OP_ENTER || add == OP_ENTER)
			continue;
		for (uint64_t next = at; next < at + MAX_FRAME_SETUP; next += INSTRUCTION) {
			uint32_t op = instruction_at(memory, next);
			*setup = (struct frame_setup){ at, next, bit_field(op, 10, 5) };
			if ((op & 0xffc003ff) == 0xa90003ff &&
			    (bit_field(op, 15, 7) + 2) * WORD == bit_field(add, 10, 12))
				return true;
		}
	}
	return false;
}

/*
 * Code on the way to the interpreter moves the stack pointer to make room for arguments, and passes
 * the caller's in a register.
 */
static enum traced_frame trace_adapter(const struct memory *memory, const struct code_site *site,
				       struct registers *registers)
{
	struct code_exit exit = find_exit(memory, site, registers, ALL_JUMPS_LEAVE);
	uint32_t before = instruction_at(memory, exit.address - INSTRUCTION);
	bool is_to_constant = !is_register_jump(instruction_at(memory, exit.address)) ||
			      (before & 0x1c000000) == 0x10000000;
	/* An adapter's jumps to a constant address go to the VM, to resolve the call again. */
	if (exit.flow == FLOW_JUMP && (site->kind != GENERATED_ADAPTER || !is_to_constant)) {
		struct frame_setup setup;
		if (!find_frame_setup(memory, site->interpreter, &setup))
			return TRACED_NOTHING;
		exit.registers.value[SP] = exit.registers.value[setup.caller_sp];
	}
	return leave_by(&exit, registers);
}

static bool ends_path(uint32_t op)
{
	return is_direct_jump(op) || is_register_jump(op) || is_return(op);
}

/* Only when it leaves a method does the interpreter go on to take the sp from another register. */
static bool restores_caller_sp(const struct memory *memory, uint64_t after_pop)
{
	for (uint64_t at = after_pop; at < after_pop + MAX_EXIT; at += INSTRUCTION) {
		uint32_t op = instruction_at(memory, at), form = op & 0xfffffc1f;
		if (form == OP_ALIGN_INTO_SP || form == OP_MOVE_INTO_SP)
			return bit_field(op, 5, 5) != FP;
		if (ends_path(op))
			break;
	}
	return false;
}

static enum traced_frame trace_interpreter(const struct memory *memory,
					   const struct code_site *site,
					   struct registers *registers)
{
	uint64_t *r = registers->value;
	for (uint64_t at = r[PC] - INSTRUCTION;
	     at >= site->extent.start && r[PC] - at <= MAX_BARRIER; at -= INSTRUCTION) {
		uint32_t op = instruction_at(memory, at);
		if (op == OP_POP_LINK && restores_caller_sp(memory, at + INSTRUCTION)) {
			struct code_exit exit = find_exit(memory, site, registers, ALL_JUMPS_LEAVE);
			return leave_by(&exit, registers);
		}
		/* A collector's barrier has linked a small frame of its own to the method's. */
		if (op == OP_ENTER)
			r[FP] = memory_u64(memory, r[FP]);
		if (op == OP_ENTER || op == OP_POP_LINK || ends_path(op))
			break;
	}
	return TRACED_OWN_FRAME;
}

static enum traced_frame trace_method_entry(const struct memory *memory,
					    const struct code_site *site,
					    struct registers *registers)
{
	uint64_t *r = registers->value;
	struct frame_setup setup;
	/* The entry of an intrinsic, such as Math.sin, builds no frame. */
	if (!find_frame_setup(memory, site->extent, &setup))
		return trace_adapter(memory, site, registers);
	if (r[PC] > setup.saves_caller_sp)
		return trace_interpreter(memory, site, registers);
	if (r[PC] <= setup.sets_fp)
		return leave_by_link(site, registers, r[setup.caller_sp]);
	r[SP] = r[setup.caller_sp];
	r[PC] = memory_u64(memory, r[FP] + WORD);
	r[FP] = memory_u64(memory, r[FP]);
	return TRACED_CALLER;
}

enum traced_frame aarch64_trace_frame(const struct memory *memory, const struct code_site *site,
				      struct registers *registers)
{
	switch (site->kind) {
	case GENERATED_METHOD:
		return trace_method(memory, site, registers);
	case GENERATED_METHOD_ENTRY:
		return trace_method_entry(memory, site, registers);
	case GENERATED_INTERPRETER:
		return trace_interpreter(memory, site, registers);
	case GENERATED_ADAPTER:
		return trace_adapter(memory, site, registers);
	case GENERATED_STUB:
		break;
	}
	struct code_exit exit = find_exit(memory, site, registers, ALL_JUMPS_LEAVE);
	return leave_by(&exit, registers);
}

bool aarch64_trace_native(const struct memory *memory, struct range code, bool interrupted,
			  struct registers *registers)
{
	const struct code_site site = { .extent = code, .interrupted = interrupted };
	struct code_exit exit = find_exit(memory, &site, registers, LINKER_JUMPS_LEAVE);
	return leave_by(&exit, registers) == TRACED_CALLER;
}
