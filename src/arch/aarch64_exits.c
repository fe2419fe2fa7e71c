#include "arch/aarch64_exits.h"

#define MAX_STEPS 2048
#define MAX_TARGETS 256
#define MAX_PENDING 24

/* A jump into a run of similar instructions takes its base from an adr at most this far before. */
#define COMPUTED_JUMP_SIZE 4

struct search {
	struct range extent;
	enum unknown_jumps jumps;
	struct code_exit exit;
	unsigned steps;
	uint64_t targets[MAX_TARGETS]; /* that some path has gone to */
	size_t target_count;
	struct aarch64_machine pending[MAX_PENDING];
	size_t pending_count;
};

static void note_rest(struct search *search, const struct aarch64_machine *machine)
{
	if (machine->x[SP].known)
		search->exit.resting_sp = MAX(search->exit.resting_sp, machine->x[SP].bits);
}

static void add_path(struct search *search, const struct aarch64_machine *machine, uint64_t pc)
{
	for (size_t i = 0; i < search->target_count; i++) {
		if (search->targets[i] == pc) {
			note_rest(search, machine);
			return;
		}
	}
	if (search->target_count == MAX_TARGETS || search->pending_count == MAX_PENDING)
		return;
	search->targets[search->target_count++] = pc;
	search->pending[search->pending_count] = *machine;
	search->pending[search->pending_count++].pc = pc;
}

static void copy_registers(const struct aarch64_machine *machine, struct registers *registers)
{
	for (unsigned i = 0; i <= SP; i++)
		registers->value[i] = machine->x[i].known ? machine->x[i].bits : 0;
}

static void note_exit(struct search *search, const struct aarch64_machine *machine, enum flow flow,
		      struct value target)
{
	struct code_exit *exit = &search->exit;
	struct value link = flow == FLOW_RETURN ? target : machine->x[LR];
	if (!link.known || !machine->x[SP].known || (flow == FLOW_JUMP && exit->flow == FLOW_JUMP))
		return;
	exit->flow = flow;
	exit->address = machine->pc - INSTRUCTION;
	copy_registers(machine, &exit->registers);
	exit->registers.value[PC] = link.bits;
}

static bool is_computed_jump(const struct aarch64_machine *machine)
{
	for (unsigned back = 2; back <= COMPUTED_JUMP_SIZE; back++) {
		uint32_t op = instruction_at(machine->memory, machine->pc - back * INSTRUCTION);
		if ((op & 0x9f000000) == 0x10000000 && bit_field(op, 0, 5) != LR)
			return true;
	}
	return false;
}

static void take_jump(struct search *search, const struct aarch64_machine *machine,
		      struct value target)
{
	uint32_t op = instruction_at(machine->memory, machine->pc - INSTRUCTION);
	unsigned through = is_register_jump(op) ? bit_field(op, 5, 5) : 0;
	bool is_linkers = through == 16 || through == 17;
	if (search->jumps == LINKER_JUMPS_LEAVE && is_linkers)
		target.known = false;
	/* An intrinsic of the interpreter keeps its return address in a preserved register. */
	if (search->jumps == ALL_JUMPS_LEAVE && through >= FIRST_PRESERVED && target.known)
		note_exit(search, machine, FLOW_RETURN, target);
	else if (target.known && range_contains(search->extent, target.bits))
		add_path(search, machine, target.bits);
	else if (!target.known && is_computed_jump(machine))
		add_path(search, machine, machine->pc);
	else if (target.known || search->jumps == ALL_JUMPS_LEAVE ||
		 (search->jumps == LINKER_JUMPS_LEAVE && is_linkers))
		note_exit(search, machine, FLOW_JUMP, target);
}

static void follow_path(struct search *search, struct aarch64_machine machine)
{
	while (search->steps++ < MAX_STEPS && range_contains(search->extent, machine.pc)) {
		struct value target = { 0 };
		switch (aarch64_step(&machine, &target)) {
		case FLOW_NEXT:
			break;
		case FLOW_CALL:
			note_rest(search, &machine);
			break;
		case FLOW_FORK:
			take_jump(search, &machine, target);
			break;
		case FLOW_JUMP:
			take_jump(search, &machine, target);
			return;
		case FLOW_RETURN:
			note_exit(search, &machine, FLOW_RETURN, target);
			return;
		case FLOW_STOP:
			return;
		}
	}
}

struct code_exit aarch64_find_exit(const struct aarch64_machine *start, struct range extent,
				   enum unknown_jumps jumps)
{
	struct search search = { extent, jumps,
				 .exit = { FLOW_STOP, .resting_sp = start->x[SP].bits } };
	add_path(&search, start, start->pc);
	while (search.pending_count && search.exit.flow != FLOW_RETURN)
		follow_path(&search, search.pending[--search.pending_count]);
	return search.exit;
}
