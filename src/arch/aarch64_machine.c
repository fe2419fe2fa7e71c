/* The encodings are those of the Arm Architecture Reference Manual, "A64 Instruction Set Encoding".
 */
#include "arch/aarch64_machine.h"

#define ZERO_REGISTER 31
#define UNKNOWN ((struct value){ 0 })

static struct value known(uint64_t bits)
{
	return (struct value){ bits, true };
}

void aarch64_start(struct aarch64_machine *machine, const struct memory *memory,
		   const struct registers *registers, bool interrupted)
{
	machine->memory = memory;
	machine->pc = registers->value[PC];
	machine->store_count = 0;
	for (unsigned i = 0; i <= SP; i++)
		machine->x[i] = known(registers->value[i]);
	for (unsigned i = 0; i < FIRST_PRESERVED; i++)
		machine->x[i].known = interrupted;
	machine->x[LR].known = interrupted;
}

static struct value read_or_zero(const struct aarch64_machine *machine, unsigned number)
{
	return number == ZERO_REGISTER ? known(0) : machine->x[number];
}

static void write_unless_zero(struct aarch64_machine *machine, unsigned number, struct value value)
{
	if (number != ZERO_REGISTER)
		machine->x[number] = value;
}

/* An addition or subtraction of a constant or of an extended register, which may involve the sp. */
static void add_to_base(struct aarch64_machine *machine, uint32_t op, struct value amount)
{
	bool is_wide = bit_field(op, 31, 1), subtracts = bit_field(op, 30, 1);
	struct value sum = machine->x[bit_field(op, 5, 5)];
	sum.bits += subtracts ? -amount.bits : amount.bits;
	sum.known &= amount.known && is_wide;
	if (bit_field(op, 29, 1))
		write_unless_zero(machine, bit_field(op, 0, 5), sum);
	else
		machine->x[bit_field(op, 0, 5)] = sum;
}

static void compute_with_constant(struct aarch64_machine *machine, uint32_t op, uint64_t pc)
{
	const uint64_t page = 4 * KIB;
	unsigned to = bit_field(op, 0, 5), shift = 16 * bit_field(op, 21, 2);
	uint64_t half_word = (uint64_t)bit_field(op, 5, 16) << shift;
	uint64_t distance = signed_field(op, 5, 19) * 4 + bit_field(op, 29, 2);
	struct value result = UNKNOWN;
	if ((op & 0x1f800000) == 0x11000000) { /* add, sub */
		add_to_base(machine, op, known(bit_field(op, 10, 12) << 12 * bit_field(op, 22, 1)));
		return;
	}
	if ((op & 0x1f800000) == 0x12000000 && bit_field(op, 29, 2) != 3) { /* and, orr, eor */
		result = read_or_zero(machine, bit_field(op, 5, 5));
		result.bits &= ~UINT64_C(15);
		result.known &= (op & 0xfffffc00) == 0x927cec00; /* and with -16 */
		machine->x[to] = result;
		return;
	}
	if ((op & 0x1f000000) == 0x10000000) { /* adr, adrp */
		result = known(op >> 31 ? pc - pc % page + distance * page : pc + distance);
	} else if ((op & 0x7f800000) == 0x52800000) { /* movz */
		result = known(half_word);
	} else if ((op & 0xff800000) == 0xf2800000) { /* movk */
		result = read_or_zero(machine, to);
		result.bits = (result.bits & ~(UINT64_C(0xffff) << shift)) | half_word;
	}
	write_unless_zero(machine, to, result);
}

static void compute_with_registers(struct aarch64_machine *machine, uint32_t op)
{
	struct value second = read_or_zero(machine, bit_field(op, 16, 5));
	if ((op & 0x1fe00000) == 0x0b200000) { /* add, sub with an extension */
		second.known &= bit_field(op, 13, 2) == 3;
		second.bits <<= bit_field(op, 10, 3);
		add_to_base(machine, op, second);
		return;
	}
	/* A signature changes only bits that are stripped from every return address anyway. */
	bool signs = (op & 0xffff0000) == 0xdac10000;
	bool compares = (op & 0x1fe00000) == 0x1a400000;
	bool moves = (op & 0xffe0ffe0) == 0xaa0003e0;
	if (!signs && !compares)
		write_unless_zero(machine, bit_field(op, 0, 5), moves ? second : UNKNOWN);
}

static struct stack_store *store_at(struct aarch64_machine *machine, uint64_t address)
{
	for (size_t i = 0; i < machine->store_count; i++)
		if (machine->stores[i].address == address)
			return &machine->stores[i];
	return NULL;
}

/* Moves a whole register to or from the stack. False if there is no room to remember a store. */
static bool transfer(struct aarch64_machine *machine, bool loads, unsigned number,
		     struct value address)
{
	struct stack_store *store = address.known ? store_at(machine, address.bits) : NULL;
	if (loads) {
		struct value value = store ? store->value : UNKNOWN;
		if (!store && address.known)
			value.known = memory_read(machine->memory, address.bits, &value.bits, WORD);
		write_unless_zero(machine, number, value);
	} else if (address.known) {
		if (!store && machine->store_count == MAX_STACK_STORES)
			return false;
		store = store ?: &machine->stores[machine->store_count++];
		*store = (struct stack_store){ address.bits, read_or_zero(machine, number) };
	}
	return true;
}

/* How a load or store of general registers, or of vector registers, finds its address. */
struct access {
	struct value offset;
	bool moves_base_before;
	bool moves_base_after;
	bool loads;
	bool is_whole_word;
	unsigned general_registers; /* that it loads or stores */
};

static struct access pair_access(uint32_t op)
{
	bool is_vector = bit_field(op, 26, 1);
	unsigned size = bit_field(op, 30, 2), mode = bit_field(op, 23, 2);
	return (struct access){
		.offset = known(signed_field(op, 15, 7) * (4 << (is_vector ? size : size / 2))),
		.moves_base_before = mode == 3,
		.moves_base_after = mode == 1,
		.loads = bit_field(op, 22, 1),
		.is_whole_word = size == 2,
		.general_registers = is_vector ? 0 : 2,
	};
}

static struct access single_access(uint32_t op)
{
	unsigned size = bit_field(op, 30, 2), kind = bit_field(op, 22, 2);
	unsigned mode = bit_field(op, 10, 2);
	bool prefetches = size == 3 && kind == 2;
	struct access access = { .loads = kind,
				 .is_whole_word = size == 3,
				 .general_registers = !bit_field(op, 26, 1) && !prefetches };
	if (bit_field(op, 24, 1)) {
		access.offset = known(bit_field(op, 10, 12) << size);
	} else if (!bit_field(op, 21, 1)) {
		access.offset = known(signed_field(op, 12, 9));
		access.moves_base_before = mode == 3;
		access.moves_base_after = mode == 1;
	} else if (mode != 2 && !bit_field(op, 26, 1)) { /* an atomic operation */
		access.loads = true;
		access.general_registers = 1;
	}
	return access;
}

/* ld1, st1 and their kin. HotSpot saves vector registers on the stack with them. */
static struct access structure_access(const struct aarch64_machine *machine, uint32_t op)
{
	static const uint8_t vectors[16] = { 4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2 };
	unsigned by = bit_field(op, 16, 5);
	struct value size = { vectors[bit_field(op, 12, 4)] * (WORD << bit_field(op, 30, 1)),
			      !bit_field(op, 24, 1) };
	return (struct access){ .offset = by == ZERO_REGISTER ? size : machine->x[by],
				.moves_base_after = bit_field(op, 23, 1) };
}

static bool load_or_store(struct aarch64_machine *machine, uint32_t op)
{
	unsigned base = bit_field(op, 5, 5),
		 numbers[] = { bit_field(op, 0, 5), bit_field(op, 10, 5) };
	struct access access = { .loads = true, .general_registers = !bit_field(op, 26, 1) };
	if ((op & 0x38000000) == 0x28000000) {
		access = pair_access(op);
	} else if ((op & 0x38000000) == 0x38000000) {
		access = single_access(op);
	} else if ((op & 0xbe000000) == 0x0c000000) {
		access = structure_access(machine, op);
	} else if ((op & 0x3f000000) == 0x08000000) { /* exclusive or ordered, or a swap */
		write_unless_zero(machine, bit_field(op, 16, 5), UNKNOWN);
		access.general_registers = bit_field(op, 22, 1) ? 2 : 0;
	}
	struct value moved = { machine->x[base].bits + access.offset.bits,
			       machine->x[base].known && access.offset.known };
	struct value address = access.moves_base_after ? machine->x[base] : moved;
	/* Other memory may be changed by stores that this machine does not follow. */
	address.known &= access.is_whole_word && (base == SP || base == FP);
	if (access.moves_base_before || access.moves_base_after)
		machine->x[base] = moved;
	for (unsigned i = 0; i < access.general_registers; i++, address.bits += WORD)
		if (!transfer(machine, access.loads, numbers[i], address))
			return false;
	return true;
}

static enum flow branch(struct aarch64_machine *machine, uint32_t op, uint64_t pc,
			struct value *target)
{
	if (is_direct_call(op) || is_register_call(op)) {
		for (unsigned i = 0; i < FIRST_PRESERVED; i++)
			machine->x[i] = UNKNOWN;
		machine->x[LR] = UNKNOWN;
		return FLOW_CALL;
	}
	if (is_direct_jump(op)) {
		*target = known(pc + signed_field(op, 0, 26) * INSTRUCTION);
		return FLOW_JUMP;
	}
	if (is_register_jump(op) || is_return(op)) {
		unsigned number = bit_field(op, 5, 5);
		*target = machine->x[number == ZERO_REGISTER ? LR : number];
		return is_return(op) ? FLOW_RETURN : FLOW_JUMP;
	}
	bool tests_bit = (op & 0x7e000000) == 0x36000000;
	if (tests_bit || (op & 0x7e000000) == 0x34000000 || op >> 24 == 0x54) { /* tbz, cbz, b.eq */
		*target = known(pc + signed_field(op, 5, tests_bit ? 14 : 19) * INSTRUCTION);
		return FLOW_FORK;
	}
	if ((op & 0xffe0001f) == 0xd4000001) /* svc */
		machine->x[0] = UNKNOWN;
	else if ((op & 0xffe00000) == 0xd5200000) /* mrs */
		write_unless_zero(machine, bit_field(op, 0, 5), UNKNOWN);
	else if ((op & 0xffe00000) != 0xd5000000) /* not a hint, a barrier or msr */
		return FLOW_STOP;
	return FLOW_NEXT;
}

/* The few vector instructions whose result goes to a general register. */
static void compute_with_vectors(struct aarch64_machine *machine, uint32_t op)
{
	bool converts = (op & 0x5f20fc00) == 0x1e200000 || (op & 0x5f200000) == 0x1e000000;
	bool to_vector = bit_field(op, 17, 2) == 1 || bit_field(op, 16, 3) == 7;
	bool takes_lane = (op & 0xbfe0ec00) == 0x0e002c00;
	bool counts_lanes = (op & 0xff20e000) == 0x0420e000;
	if ((op & 0xffa0f000) == 0x04205000) /* addvl, which depends on the CPU's vector length */
		machine->x[bit_field(op, 0, 5)] = UNKNOWN;
	else if ((converts && !to_vector) || takes_lane || counts_lanes)
		write_unless_zero(machine, bit_field(op, 0, 5), UNKNOWN);
}

enum flow aarch64_step(struct aarch64_machine *machine, struct value *target)
{
	uint64_t pc = machine->pc;
	uint32_t op = instruction_at(machine->memory, pc);
	machine->pc += INSTRUCTION;
	if (pc % INSTRUCTION || !bit_field(op, 25, 4))
		return FLOW_STOP;
	if ((op & 0x1c000000) == 0x14000000)
		return branch(machine, op, pc, target);
	if ((op & 0x0a000000) == 0x08000000)
		return load_or_store(machine, op) ? FLOW_NEXT : FLOW_STOP;
	if ((op & 0x1c000000) == 0x10000000)
		compute_with_constant(machine, op, pc);
	else if ((op & 0x0e000000) == 0x0a000000)
		compute_with_registers(machine, op);
	else
		compute_with_vectors(machine, op);
	return FLOW_NEXT;
}
