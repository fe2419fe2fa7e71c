/*
 * Stops a thread at each instruction of code like HotSpot's for AArch64, and asks for its caller.
 * Wherever the true return address is not, there lies a stale one. GNU as encoded the instructions.
 */
#include <elf.h>

#include "fake_vm.h"
#include "unit.h"

enum {
	X19 = 19,
	X20,
	X23 = 23,
	FP = 29,
	LR,
	SP,
	PC
};

#define CODE UINT64_C(0xffff70000000)
#define CALLER_SP UINT64_C(0xffff90000400)
#define CALLER_PC UINT64_C(0xffff70100004)
#define CALLER_FP UINT64_C(0xffff90000500)
#define STALE_PC UINT64_C(0xffff70200004)
#define STACK_WORDS 128
#define MAX_ROWS 32

/* Where the caller's pc and frame pointer are before an instruction runs. */
enum link {
	FRESH, /* in their registers */
	BOTH,
	SAVED, /* on the stack, and the frame pointer points to them */
	UNREACHED,
};

struct row {
	uint32_t op;
	unsigned depth; /* of the stack pointer below the caller's */
	enum link link;
};

/* A barrier saves registers below the frame, and the poll at the return has a stub of its own. */
static const struct row c2_method[] = {
	{ 0xd503201f, 0, FRESH },     /* nop */
	{ 0xd14053e9, 0, FRESH },     /* sub x9, sp, #0x14000 */
	{ 0xf900013f, 0, FRESH },     /* str xzr, [x9] */
	{ 0xd503231f, 0, FRESH },     /* paciaz */
	{ 0xd100c3ff, 0, FRESH },     /* sub sp, sp, #48 */
	{ 0xa9027bfd, 48, FRESH },    /* stp x29, x30, [sp, #32] */
	{ 0xb5000161, 48, BOTH },     /* cbnz x1, .+44 */
	{ 0x97fffc00, 48, SAVED },    /* bl .-0x1000 */
	{ 0xb40001e0, 48, SAVED },    /* cbz x0, .+60 */
	{ 0xa9427bfd, 48, SAVED },    /* ldp x29, x30, [sp, #32] */
	{ 0x9100c3ff, 48, BOTH },     /* add sp, sp, #48 */
	{ 0xd503239f, 0, FRESH },     /* autiaz */
	{ 0xf9401788, 0, FRESH },     /* ldr x8, [x28, #40] */
	{ 0xeb2863ff, 0, FRESH },     /* cmp sp, x8 */
	{ 0x54000188, 0, FRESH },     /* b.hi .+48 */
	{ 0xd65f03c0, 0, FRESH },     /* ret */
	{ 0xd4200000, 0, UNREACHED }, /* brk #0 */
	{ 0xa9be07e0, 48, SAVED },    /* stp x0, x1, [sp, #-32]! */
	{ 0x3c9f0fe0, 80, SAVED },    /* str q0, [sp, #-16]! */
	{ 0xd63f0100, 96, SAVED },    /* blr x8 */
	{ 0x3cc107e0, 96, SAVED },    /* ldr q0, [sp], #16 */
	{ 0xa8c207e0, 80, SAVED },    /* ldp x0, x1, [sp], #32 */
	{ 0x17fffff1, 48, SAVED },    /* b .-60 */
	{ 0xa9427bfd, 48, SAVED },    /* ldp x29, x30, [sp, #32] */
	{ 0x9100c3ff, 48, BOTH },     /* add sp, sp, #48 */
	{ 0x17fff800, 0, FRESH },     /* b .-0x2000 */
	{ 0x10fffe48, 0, FRESH },     /* adr x8, .-56 */
	{ 0xf9023388, 0, FRESH },     /* str x8, [x28, #1120] */
	{ 0x17fff400, 0, FRESH },     /* b .-0x3000 */
};

static const struct row endless_method[] = {
	{ 0xa9bf7bfd, 0, FRESH },   /* stp x29, x30, [sp, #-16]! */
	{ 0xd2804008, 16, BOTH },   /* mov x8, #0x200 */
	{ 0xcb2863ff, 16, BOTH },   /* sub sp, sp, x8 */
	{ 0x4c00ac00, 528, SAVED }, /* st1 {v0.2d, v1.2d}, [x0] */
	{ 0xd10083ff, 528, SAVED }, /* sub sp, sp, #32 */
	{ 0x4c00afe0, 560, SAVED }, /* st1 {v0.2d, v1.2d}, [sp] */
	{ 0xd63f0100, 560, SAVED }, /* blr x8 */
	{ 0x4cdfafe0, 560, SAVED }, /* ld1 {v0.2d, v1.2d}, [sp], #32 */
	{ 0x17fffffb, 528, SAVED }, /* b .-20 */
};

static const struct row vtable_stub[] = {
	{ 0xb9400830, 0, FRESH }, /* ldr w16, [x1, #8] */
	{ 0xf940ee0c, 0, FRESH }, /* ldr x12, [x16, #472] */
	{ 0xf9402188, 0, FRESH }, /* ldr x8, [x12, #64] */
	{ 0xd61f0100, 0, FRESH }, /* br x8 */
};

static const struct row copy_stub[] = {
	{ 0xa9bf7bfd, 0, FRESH },  /* stp x29, x30, [sp, #-16]! */
	{ 0x910003fd, 16, BOTH },  /* mov x29, sp */
	{ 0xa8c11003, 16, SAVED }, /* ldp x3, x4, [x0], #16 */
	{ 0xa8811023, 16, SAVED }, /* stp x3, x4, [x1], #16 */
	{ 0xf1000442, 16, SAVED }, /* subs x2, x2, #1 */
	{ 0x54ffffa1, 16, SAVED }, /* b.ne .-12 */
	{ 0x910003bf, 16, SAVED }, /* mov sp, x29 */
	{ 0xa8c17bfd, 16, SAVED }, /* ldp x29, x30, [sp], #16 */
	{ 0xd65f03c0, 0, FRESH },  /* ret */
};

/* The caller's stack pointer is in x19, and in x20 at the end. */
static const struct row method_entry[] = {
	{ 0x927ced1f, 0, FRESH },   /* and sp, x8, #-16 */
	{ 0xa9ba5be8, 32, FRESH },  /* stp x8, x22, [sp, #-96]! */
	{ 0xa9057bfd, 128, FRESH }, /* stp x29, x30, [sp, #80] */
	{ 0x910143fd, 128, BOTH },  /* add x29, sp, #80 */
	{ 0xa9016bf8, 128, SAVED }, /* stp x24, x26, [sp, #16] */
	{ 0xa9044fff, 128, SAVED }, /* stp xzr, x19, [sp, #64] */
	{ 0x97fffc00, 128, SAVED }, /* bl .-0x1000 */
	{ 0xf85f83b4, 128, SAVED }, /* ldur x20, [x29, #-8] */
	{ 0x910003bf, 128, SAVED }, /* mov sp, x29 */
	{ 0xa8c17bfd, 48, SAVED },  /* ldp x29, x30, [sp], #16 */
	{ 0x927cee9f, 32, FRESH },  /* and sp, x20, #-16 */
	{ 0xd65f03c0, 0, FRESH },   /* ret */
};

/* The return address is in x23 during the call. */
static const struct row intrinsic_entry[] = {
	{ 0xfd400280, 32, FRESH }, /* ldr d0, [x20] */
	{ 0x9100027f, 32, FRESH }, /* mov sp, x19 */
	{ 0xaa1e03f7, 0, FRESH },  /* mov x23, x30 */
	{ 0xd63f0100, 0, FRESH },  /* blr x8 */
	{ 0xd61f02e0, 0, SAVED },  /* br x23 */
};

static const struct row c2i_adapter[] = {
	{ 0x910003f3, 0, FRESH },  /* mov x19, sp */
	{ 0xd10083ff, 0, FRESH },  /* sub sp, sp, #32 */
	{ 0xf90007e1, 32, FRESH }, /* str x1, [sp, #8] */
	{ 0xf9401988, 32, FRESH }, /* ldr x8, [x12, #48] */
	{ 0xd61f0100, 32, FRESH }, /* br x8 */
};

struct listing {
	const struct row *rows;
	size_t count;
	enum generated_code kind;
	uint64_t frame_size; /* of a method */
	unsigned link_depth; /* at which the code saves its caller's frame pointer and pc */
};

#define ROWS(rows) rows, COUNT_OF(rows)

static const struct arch *arch(void)
{
	return arch_of_machine(EM_AARCH64);
}

static struct range map_code(struct vm *vm, uint64_t address, const struct row *rows, size_t count)
{
	uint32_t ops[MAX_ROWS];
	for (size_t i = 0; i < count; i++)
		ops[i] = rows[i].op;
	fake_map(vm, address, ops, count * sizeof(*ops));
	return (struct range){ address, address + count * sizeof(*ops) };
}

static struct registers stop_at(struct vm *vm, const struct listing *listing, size_t at)
{
	const struct row *row = &listing->rows[at];
	uint64_t stack[STACK_WORDS], *link = stack + STACK_WORDS - listing->link_depth / 8;
	for (size_t i = 0; i < STACK_WORDS; i++)
		stack[i] = STALE_PC;
	if (row->link != FRESH && listing->link_depth)
		memcpy(link - 1, (uint64_t[]){ CALLER_SP, CALLER_FP, CALLER_PC },
		       3 * sizeof(*link));
	fake_map(vm, CALLER_SP - sizeof(stack), stack, sizeof(stack));
	bool saved = row->link == SAVED;
	return (struct registers){ {
		[8] = 0x200,
		[X19] = CALLER_SP,
		[X20] = CALLER_SP,
		[X23] = CALLER_PC,
		[FP] = saved && listing->link_depth ? CALLER_SP - listing->link_depth : CALLER_FP,
		[LR] = saved ? STALE_PC : CALLER_PC,
		[SP] = CALLER_SP - row->depth,
		[PC] = CODE + at * sizeof(row->op),
	} };
}

static void check_each_instruction(struct listing listing)
{
	for (size_t at = 0; at < listing.count; at++) {
		if (listing.rows[at].link == UNREACHED)
			continue;
		AUTO_VM *vm = fake_vm(21);
		struct code_site site = { listing.kind,
					  map_code(vm, CODE, listing.rows, listing.count),
					  map_code(vm, CODE + MIB, ROWS(method_entry)),
					  CODE,
					  listing.frame_size,
					  true };
		struct registers registers = stop_at(vm, &listing, at);
		uint64_t *r = registers.value;
		enum traced_frame traced = arch()->trace_frame(vm->memory, &site, &registers);
		/* The walk of Java frames goes on from a whole frame in this way. */
		if (traced == TRACED_OWN_FRAME) {
			uint64_t link = site.frame_size ? r[SP] + site.frame_size - 16 : r[FP];
			r[SP] = site.frame_size ? link + 16 : memory_u64(vm->memory, link - 8);
			r[FP] = memory_u64(vm->memory, link);
			r[PC] = memory_u64(vm->memory, link + 8);
		}
		if (!traced || r[PC] != CALLER_PC || r[SP] != CALLER_SP || r[FP] != CALLER_FP)
			fail_msg("instruction %zu has the wrong caller", at);
	}
}

TEST(a_method_has_its_caller_at_every_instruction)
{
	check_each_instruction((struct listing){ ROWS(c2_method), GENERATED_METHOD, 48, 16 });
	check_each_instruction((struct listing){ ROWS(endless_method), GENERATED_METHOD, 528, 16 });
}

TEST(a_stub_has_its_caller_with_a_frame_or_without)
{
	check_each_instruction((struct listing){ ROWS(vtable_stub), GENERATED_STUB, 0, 0 });
	check_each_instruction((struct listing){ ROWS(copy_stub), GENERATED_STUB, 0, 16 });
}

TEST(the_way_into_the_interpreter_and_out_keeps_the_caller)
{
	check_each_instruction((struct listing){ ROWS(c2i_adapter), GENERATED_ADAPTER, 0, 0 });
	check_each_instruction(
		(struct listing){ ROWS(method_entry), GENERATED_METHOD_ENTRY, 0, 48 });
	check_each_instruction(
		(struct listing){ ROWS(intrinsic_entry), GENERATED_METHOD_ENTRY, 0, 0 });
}

TEST(the_link_register_is_not_believed_after_a_call)
{
	AUTO_VM *vm = fake_vm(21);
	const struct listing listing = { ROWS(vtable_stub), GENERATED_STUB, 0, 0 };
	struct code_site site = { GENERATED_STUB, .extent = map_code(vm, CODE, ROWS(vtable_stub)) };
	struct registers registers = stop_at(vm, &listing, 1);
	assert_int_equal(arch()->trace_frame(vm->memory, &site, &registers), TRACED_NOTHING);
}

TEST(any_bytes_can_be_traced)
{
	for (unsigned round = 0; round < 2000; round++) {
		AUTO_VM *vm = fake_vm(21);
		struct row rows[COUNT_OF(c2_method)];
		memcpy(rows, c2_method, sizeof(rows));
		for (unsigned i = 0; i < 8; i++)
			rows[random_below(COUNT_OF(rows))].op ^= random_magnitude();
		const struct listing listing = { ROWS(rows), random_below(GENERATED_STUB + 1), 48,
						 16 };
		struct range code = map_code(vm, CODE, ROWS(rows));
		struct code_site site = { listing.kind, code, code, CODE, 48, true };
		struct registers registers = stop_at(vm, &listing, random_below(COUNT_OF(rows)));
		assert_in_range(arch()->trace_frame(vm->memory, &site, &registers), TRACED_NOTHING,
				TRACED_CALLER);
	}
}

/* On x86-64, the address of the same references would be shifted by 13 to 16 bits. */
TEST(zgc_has_inverted_colours_below_a_fixed_shift)
{
	const uint64_t address = 0x40012345678, marks = 0x510, good_mask = 0xd000;
	static const struct {
		uint64_t colour;
		unsigned flips;
	} cases[] = { { 0xd000, 0 }, { 0xe000, 1 }, { 0x7000, 2 }, { 0xb000, 3 } };
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		unsigned flips = 4;
		uint64_t colour = cases[i].colour | marks;
		assert_int_equal(arch()->uncolour(address << 16 | colour, good_mask, &flips),
				 address);
		assert_int_equal(flips, cases[i].flips);
		assert_int_equal(arch()->uncolour(colour, good_mask, &flips), 0);
	}
	unsigned flips;
	assert_int_equal(arch()->uncolour(address << 16 | 0x2000, good_mask, &flips), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_method_has_its_caller_at_every_instruction),
		cmocka_unit_test(a_stub_has_its_caller_with_a_frame_or_without),
		cmocka_unit_test(the_way_into_the_interpreter_and_out_keeps_the_caller),
		cmocka_unit_test(the_link_register_is_not_believed_after_a_call),
		cmocka_unit_test(any_bytes_can_be_traced),
		cmocka_unit_test(zgc_has_inverted_colours_below_a_fixed_shift),
	};
	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
