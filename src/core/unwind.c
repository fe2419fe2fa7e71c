#include "core/unwind.h"

#include <dwarf.h>
#include <signal.h>

#include "base/cleanup.h"
#include "core/state.h"

#define MAX_EXPRESSION_DEPTH 16
#define MAX_IMAGE_COPY (256 * MIB)
#define ENTRY_CODE_SIZE 48

#define SYSCALL_INSTRUCTION 0x050f
#define CLONE_TAIL_SIZE 10 /* from that instruction to the parent's return */

/* In the kernel's ucontext_t and the siginfo_t after it. */
#define CONTEXT_LINK 8
#define CONTEXT_REGISTERS 40
#define CONTEXT_SEGMENTS 18 /* the index of that register */
#define CONTEXT_SIGNAL 304
#define CONTEXT_SIGNAL_CODE 312
#define CONTEXT_FAULT_ADDRESS 320
#define USER_CODE_SEGMENT 0x33
#define MAX_SIGNAL_FRAME (32 * KIB)

/* What the kernel makes an interrupted system call return, until it restarts it. */
#define FIRST_RESTART_ERROR 512
#define LAST_RESTART_ERROR 516

bool core_thread(const struct core *core, size_t i, struct core_thread *thread)
{
	if (i >= core->dump.threads.count)
		return false;
	const struct dumped_thread *dumped = &core->dump.threads.items[i];
	uint32_t sender = core->dump.signal_detail;
	bool from_outside = core->dump.signal_code == SI_USER && core->dump.has_signal_code &&
			    sender != core->dump.pid;
	bool ended = is_fatal_signal(core->dump.signal) && !from_outside;
	uint64_t error = -dumped->registers.value[REGISTER_RAX];
	*thread = (struct core_thread){ dumped->tid, ended && !i,
					error >= FIRST_RESTART_ERROR && error <= LAST_RESTART_ERROR,
					dumped->registers };
	return true;
}

/* The file as far as it was loaded, which includes its unwind tables. */
static void copy_image(struct unwind_table *table, const struct module *module,
		       const struct memory *memory)
{
	uint64_t size = sizeof(Elf64_Ehdr);
	VECTOR_FOR_EACH(part, &module->headers)
		if (part->p_type == PT_LOAD)
			size = MAX(size, MIN(part->p_offset, MAX_IMAGE_COPY) +
						 MIN(part->p_filesz, MAX_IMAGE_COPY));
	table->image = size < MAX_IMAGE_COPY ? calloc(1, size) : NULL;
	if (!table->image)
		return;
	VECTOR_FOR_EACH(part, &module->headers)
		if (part->p_type == PT_LOAD)
			memory_read(memory, module->bias + part->p_vaddr,
				    table->image + part->p_offset, part->p_filesz);
	Elf64_Ehdr *header = (Elf64_Ehdr *)table->image;
	header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
	elf_version(EV_CURRENT);
	table->elf = elf_memory(table->image, size);
}

static Dwarf_CFI *table_of(struct core *core, const struct module *module)
{
	if (!core->unwind_tables.count &&
	    !VECTOR_APPEND(&core->unwind_tables, NULL, core->modules.count))
		return NULL;
	struct unwind_table *table = &core->unwind_tables.items[module - core->modules.items];
	if (table->tried)
		return table->cfi;
	table->tried = true;
	if (module->file && mapped_file_open(module->file))
		table->elf = elf_from_descriptor(module->file->fd);
	else
		copy_image(table, module, &core->space.memory);
	table->cfi = table->elf ? dwarf_getcfi_elf(table->elf) : NULL;
	return table->cfi;
}

void unwind_table_free(struct unwind_table *table)
{
	if (table->cfi)
		dwarf_cfi_end(table->cfi);
	elf_end(table->elf);
	free(table->image);
}

struct machine {
	const struct memory *memory;
	const struct registers *registers;
	uint64_t frame_address;
	uint64_t stack[MAX_EXPRESSION_DEPTH];
	size_t depth;
};

static bool push(struct machine *machine, uint64_t value)
{
	if (machine->depth == MAX_EXPRESSION_DEPTH)
		return false;
	machine->stack[machine->depth++] = value;
	return true;
}

static bool push_register(struct machine *machine, uint64_t number, uint64_t offset)
{
	return number < REGISTER_COUNT && push(machine, machine->registers->value[number] + offset);
}

static bool combine(struct machine *machine, uint8_t operation)
{
	if (machine->depth < 2)
		return false;
	uint64_t b = machine->stack[--machine->depth], a = machine->stack[--machine->depth];
	switch (operation) {
	case DW_OP_plus:
		return push(machine, a + b);
	case DW_OP_minus:
		return push(machine, a - b);
	case DW_OP_and:
		return push(machine, a & b);
	case DW_OP_shl:
		return push(machine, a << b % 64);
	case DW_OP_ge:
		return push(machine, (int64_t)a >= (int64_t)b);
	default:
		return false;
	}
}

/* The operations that compilers, linkers and the C library use in unwind tables. */
static bool execute(struct machine *machine, const Dwarf_Op *op)
{
	uint64_t *top = machine->depth ? &machine->stack[machine->depth - 1] : NULL;
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return push(machine, op->atom - DW_OP_lit0);
	if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		return push(machine, op->number);
	switch (op->atom) {
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_call_frame_cfa:
		return push(machine, machine->frame_address);
	case DW_OP_plus_uconst:
		return push(machine, op->number) && combine(machine, DW_OP_plus);
	case DW_OP_deref:
		return top && memory_read(machine->memory, *top, top, sizeof(*top));
	case DW_OP_stack_value:
		return true;
	default:
		return combine(machine, op->atom);
	}
}

static bool evaluate(struct machine *machine, const Dwarf_Op *ops, size_t count, uint64_t *value)
{
	machine->depth = 0;
	for (size_t i = 0; i < count; i++)
		if (!execute(machine, &ops[i]))
			return false;
	*value = machine->depth ? machine->stack[machine->depth - 1] : 0;
	return machine->depth;
}

enum rule_outcome {
	RULE_KNOWN,
	RULE_UNDEFINED,
	RULE_FAILED,
};

static enum rule_outcome restore(struct machine *machine, Dwarf_Frame *frame, int number,
				 uint64_t *value)
{
	Dwarf_Op room[3], *ops;
	size_t count;
	if (dwarf_frame_register(frame, number, room, &ops, &count))
		return RULE_FAILED;
	if (!count)
		return ops ? RULE_UNDEFINED : RULE_KNOWN;
	if (ops->atom == DW_OP_regx && ops->number < REGISTER_COUNT) {
		*value = machine->registers->value[ops->number];
		return RULE_KNOWN;
	}
	bool is_value = ops[count - 1].atom == DW_OP_stack_value;
	return evaluate(machine, ops, count, value) &&
			       (is_value ||
				memory_read(machine->memory, *value, value, sizeof(*value)))
		       ? RULE_KNOWN
		       : RULE_FAILED;
}

static enum unwind_result apply_frame(const struct memory *memory, Dwarf_Frame *frame,
				      struct registers *registers)
{
	struct machine machine = { .memory = memory, .registers = registers };
	struct registers caller = *registers;
	Dwarf_Op *ops;
	size_t count;
	bool is_signal;
	if (dwarf_frame_info(frame, NULL, NULL, &is_signal) != REGISTER_PC ||
	    dwarf_frame_cfa(frame, &ops, &count) ||
	    !evaluate(&machine, ops, count, &machine.frame_address))
		return UNWIND_FAILED;
	caller.value[REGISTER_SP] = machine.frame_address;
	for (int number = 0; number < REGISTER_PC; number++)
		if (number != REGISTER_SP || is_signal)
			restore(&machine, frame, number, &caller.value[number]);
	enum rule_outcome outcome =
		restore(&machine, frame, REGISTER_PC, &caller.value[REGISTER_PC]);
	if (outcome == RULE_FAILED)
		return UNWIND_FAILED;
	if (outcome == RULE_UNDEFINED || !(is_signal || caller.value[REGISTER_PC]))
		return UNWIND_FIRST_FRAME;
	/* Only a signal handler can be on another stack. */
	if (!is_signal && caller.value[REGISTER_SP] <= registers->value[REGISTER_SP])
		return UNWIND_FAILED;
	*registers = caller;
	return is_signal ? UNWIND_INTERRUPTED : UNWIND_RETURNED;
}

static int locate_module(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const struct module *module = item;
	return address < module->range.start ? -1 : address >= module->range.end;
}

/* A call through a bad pointer has done nothing but push its return address. */
static enum unwind_result return_from_bad_call(const struct core *core, struct registers *registers)
{
	const struct segment *segment = dump_segment_at(&core->dump, registers->value[REGISTER_PC]);
	uint64_t pc = memory_u64(&core->space.memory, registers->value[REGISTER_SP]);
	if ((segment && (segment->flags & PF_X)) || !pc)
		return UNWIND_FAILED;
	registers->value[REGISTER_PC] = pc;
	registers->value[REGISTER_SP] += sizeof(pc);
	return UNWIND_RETURNED;
}

/* Older programs have no unwind information for _start. */
static bool is_in_entry_code(const struct core *core, const struct module *module, uint64_t pc)
{
	uint64_t entry = memory_u64(&core->space.memory,
				    module->range.start + offsetof(Elf64_Ehdr, e_entry));
	return entry && pc - (module->bias + entry) < ENTRY_CODE_SIZE;
}

/*
 * glibc ends the unwind information of clone before its system call, as it would be wrong in the
 * child. For the parent it holds until the return.
 */
static enum unwind_result return_from_clone(const struct core *core, const struct module *module,
					    Dwarf_CFI *cfi, struct registers *registers)
{
	const struct memory *memory = &core->space.memory;
	for (uint64_t back = 0; back < CLONE_TAIL_SIZE; back++) {
		uint64_t call = registers->value[REGISTER_PC] - back;
		AUTO_FREE Dwarf_Frame *frame = NULL;
		if (memory_unsigned(memory, call, sizeof(uint16_t)) != SYSCALL_INSTRUCTION ||
		    dwarf_cfi_addrframe(cfi, call - 1 - module->bias, &frame))
			continue;
		bool is_child = !registers->value[REGISTER_RAX];
		return is_child ? UNWIND_FIRST_FRAME : apply_frame(memory, frame, registers);
	}
	return UNWIND_FAILED;
}

enum unwind_result core_unwind(struct core *core, struct registers *registers, bool interrupted)
{
	/* A call may be a function's last instruction. */
	uint64_t pc = registers->value[REGISTER_PC] - !interrupted;
	const struct module *module =
		core->modules.count ? bsearch(&pc, core->modules.items, core->modules.count,
					      sizeof(*module), locate_module)
				    : NULL;
	if (!module)
		return interrupted ? return_from_bad_call(core, registers) : UNWIND_FAILED;
	Dwarf_CFI *cfi = table_of(core, module);
	AUTO_FREE Dwarf_Frame *frame = NULL;
	if (cfi && !dwarf_cfi_addrframe(cfi, pc - module->bias, &frame))
		return apply_frame(&core->space.memory, frame, registers);
	if (is_in_entry_code(core, module, pc))
		return UNWIND_FIRST_FRAME;
	return cfi && interrupted ? return_from_clone(core, module, cfi, registers) : UNWIND_FAILED;
}

uint64_t core_find_fault(const struct core *core, struct range stack, struct registers *registers)
{
	/* Where each DWARF register lies among the context's. */
	static const uint8_t places[REGISTER_COUNT] = { 13, 12, 14, 11, 9, 8, 10, 15, 0,
							1,  2,  3,  4,  5, 6, 7,  16 };
	const struct memory *memory = &core->space.memory;
	for (uint64_t context = align_up(stack.start, 8);
	     context < stack.end && memory_readable(memory, context); context += 8) {
		uint64_t saved[CONTEXT_SEGMENTS + 1];
		if (!is_fault_signal(
			    memory_unsigned(memory, context + CONTEXT_SIGNAL, sizeof(uint32_t))) ||
		    memory_u64(memory, context + CONTEXT_LINK) ||
		    !memory_read(memory, context + CONTEXT_REGISTERS, saved, sizeof(saved)) ||
		    (uint16_t)saved[CONTEXT_SEGMENTS] != USER_CODE_SEGMENT ||
		    saved[places[REGISTER_SP]] - context > MAX_SIGNAL_FRAME)
			continue;
		for (size_t i = 0; i < REGISTER_COUNT; i++)
			registers->value[i] = saved[places[i]];
		return context;
	}
	return 0;
}

struct fault_record core_fault(const struct core *core, const struct registers *registers,
			       uint64_t context)
{
	const struct memory *memory = &core->space.memory;
	struct fault_record fault = { .address = core->dump.signal_detail,
				      .signal = core->dump.signal,
				      .code = core->dump.has_signal_code ? core->dump.signal_code
									 : SI_TKILL };
	memcpy(fault.registers, registers->value, sizeof(fault.registers));
	if (context) {
		fault.signal = memory_unsigned(memory, context + CONTEXT_SIGNAL, sizeof(uint32_t));
		fault.code = (int32_t)memory_unsigned(memory, context + CONTEXT_SIGNAL_CODE,
						      sizeof(uint32_t));
		fault.address = memory_u64(memory, context + CONTEXT_FAULT_ADDRESS);
	}
	for (uint8_t *next = fault.instruction;
	     fault.instruction_size < sizeof(fault.instruction) &&
	     memory_read(memory, registers->value[REGISTER_PC] + fault.instruction_size, next++,
			 1);)
		fault.instruction_size++;
	for (uint64_t *next = fault.stack_words;
	     fault.stack_word_count < FAULT_STACK_WORDS &&
	     memory_read(memory,
			 registers->value[REGISTER_SP] + fault.stack_word_count * sizeof(*next),
			 next, sizeof(*next));
	     next++)
		fault.stack_word_count++;
	return fault;
}
