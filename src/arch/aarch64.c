/* AArch64: its registers, what Linux saves of them, and the frames of HotSpot. */
#include <elf.h>

#include "arch/aarch64_code.h"
#include "arch/aarch64_decoder.h"

static const char *const register_names[REGISTER_COUNT] = {
	"R0",  "R1",  "R2",  "R3",  "R4",  "R5",  "R6",  "R7",  "R8",  "R9",  "R10",
	"R11", "R12", "R13", "R14", "R15", "R16", "R17", "R18", "R19", "R20", "R21",
	"R22", "R23", "R24", "R25", "R26", "R27", "R28", "R29", "R30", "SP",  "PC"
};

/* Where the registers start in the kernel's elf_prstatus. They are in the order of DWARF. */
#define STATUS_REGISTERS 112

/* The kernel's signal frame is a siginfo_t and then a ucontext_t, which has these offsets. */
#define FRAME_CONTEXT 128
#define CONTEXT_LINK 8
#define CONTEXT_REGISTERS 184
#define CONTEXT_RECORDS 464

/* The first of those records holds the vector registers, and starts with a mark and its size. */
#define VECTOR_RECORD UINT64_C(0x0000021046508001)

#define OP_SVC 0xd4000001

static void read_status(const uint8_t *status, struct registers *registers,
			uint64_t *thread_pointer)
{
	for (size_t i = 0; i < REGISTER_COUNT; i++)
		registers->value[i] = load_u64(status + STATUS_REGISTERS + i * WORD);
	*thread_pointer = 0;
}

static bool is_system_call(const struct memory *memory, uint64_t address)
{
	return address % INSTRUCTION == 0 && instruction_at(memory, address) == OP_SVC;
}

static bool is_blocked(const struct registers *registers)
{
	(void)registers;
	return false;
}

static bool read_signal_frame(const struct memory *memory, uint64_t frame,
			      struct registers *interrupted)
{
	uint64_t context = frame + FRAME_CONTEXT, saved[REGISTER_COUNT];
	if (frame % STACK_ALIGNMENT || memory_u64(memory, context + CONTEXT_LINK) ||
	    memory_u64(memory, context + CONTEXT_RECORDS) != VECTOR_RECORD ||
	    !memory_read(memory, context + CONTEXT_REGISTERS, saved, sizeof(saved)))
		return false;
	memcpy(interrupted->value, saved, sizeof(saved));
	return true;
}

/* A call does nothing but put its return address into the link register. */
static bool undo_call(const struct memory *memory, struct registers *registers)
{
	if (!aarch64_follows_call(memory, registers->value[LR]))
		return false;
	registers->value[PC] = registers->value[LR];
	return true;
}

/*
 * A reference has its address above 16 bits of colour. Four of those are the x86-64's, but
 * inverted: the one that is clear holds a bit for each generation, which flips when that generation
 * starts to relocate.
 */
static uint64_t uncolour(uint64_t reference, uint64_t good_mask, unsigned *flips)
{
	const unsigned shift = 12, mask = 0xf, colour_bits = 16;
	unsigned colour = ~reference >> shift & mask, good = ~good_mask >> shift & mask;
	if (__builtin_popcount(colour) != 1 || __builtin_popcount(good) != 1)
		return 0;
	*flips = __builtin_ctz(colour) ^ __builtin_ctz(good);
	return reference >> colour_bits;
}

const struct arch arch_aarch64 = {
	.elf_machine = EM_AARCH64,
	.log_name = "aarch64",
	.family_names = (const char *const[]){ "aarch64", NULL },
	.family_pc_names = (const char *const[]){ "PC", NULL },
	.marks_of_32_bits = (const char *const[]){ NULL },
	.page_size = 4 * KIB,
	.address_bits = 48,
	.cache_line_size = 64,
	.red_zone_size = 0,

	.register_count = REGISTER_COUNT,
	.register_names = register_names,
	.pc = PC,
	.sp = SP,
	.fp = FP,
	.return_column = LR,
	.system_call_result = 0,
	.bcp = BCP,
	.heap_base = HEAP_BASE,

	.status_size = 392,
	.read_status = read_status,
	.is_blocked = is_blocked,
	.signal_info_offset = 0,
	.read_signal_frame = read_signal_frame,
	.undo_call = undo_call,
	.is_system_call = is_system_call,
	.clone_tail_size = 0,

	.slots = { .caller_fp = 0,
		   .return_pc = 1,
		   .caller_frame = 2,
		   .caller_sp = -1,
		   .last_sp = -2,
		   .method = -3,
		   .locals = -8,
		   .bcp = -9,
		   .monitors = -10,
		   .call_wrapper = -8 },
	.follows_call = aarch64_follows_call,
	.direct_call_before = aarch64_direct_call_before,
	.caller_of_partial_frame = aarch64_caller_of_partial_frame,
	.guess_callers = aarch64_guess_callers,
	.uncolour = uncolour,
	.decoder = &aarch64_decoder,
};
