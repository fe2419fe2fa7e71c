/* The AArch64 decoder. Each word is what GNU as makes of the text beside it. */
#include "arch/aarch64_access.h"
#include "arch/aarch64_decoder.h"
#include "unit.h"

#define PC UINT64_C(0xffff80001000)
#define READS .reads = true
#define WRITES .writes = true

static struct instruction addresses_of(uint32_t word)
{
	struct instruction instruction = { 0 };
	aarch64_find_addresses(word, PC, &instruction);
	return instruction;
}

TEST(an_access_has_the_address_that_the_cpu_computes)
{
	/* clang-format off */
	static const struct {
		uint32_t word;
		struct memory_operand operand;
	} cases[] = {
		{ 0xb9401000, { "x0", .displacement = 16, READS } },     /* ldr w0, [x0, #16] */
		{ 0x393fffc1, { "x30", .displacement = 4095, WRITES } }, /* strb w1, [x30, #4095] */
		{ 0x3dc00840, { "x2", .displacement = 32, READS } },     /* ldr q0, [x2, #32] */
		{ 0xf85e83a0, { "x29", .displacement = -24, READS } },   /* ldur x0, [x29, #-24] */
		{ 0xf81f8e80, { "x20", .displacement = -8, WRITES } },   /* str x0, [x20, #-8]! */
		{ 0xf8408680, { "x20", READS } },                        /* ldr x0, [x20], #8 */
		/* ldr x0, [x27, w1, uxtw #3] */
		{ 0xf8615b60, { "x27", "x1", INDEX_UNSIGNED_32, 8, READS } },
		/* ldrsh w0, [x1, w2, sxtw #1] */
		{ 0x78e2d820, { "x1", "x2", INDEX_SIGNED_32, 2, READS } },
		{ 0x38226820, { "x1", "x2", .scale = 1, WRITES } },    /* strb w0, [x1, x2] */
		{ 0xa9bf7bfd, { "sp", .displacement = -16, WRITES } }, /* stp x29, x30, [sp, #-16]! */
		{ 0xad420420, { "x1", .displacement = 64, READS } },   /* ldp q0, q1, [x1, #64] */
		{ 0xa8c17bfd, { "sp", READS } },                       /* ldp x29, x30, [sp], #16 */
		{ 0xc85ffc20, { "x1", READS } },                       /* ldaxr x0, [x1] */
		{ 0xc808fc40, { "x2", WRITES } },                      /* stlxr w8, x0, [x2] */
		{ 0x889ffc60, { "x3", WRITES } },                      /* stlr w0, [x3] */
		{ 0xc8e8fc41, { "x2", READS, WRITES } },               /* casal x8, x1, [x2] */
		{ 0xb8e00081, { "x4", READS, WRITES } },               /* ldaddal w0, w1, [x4] */
		{ 0x382080a1, { "x5", READS, WRITES } },               /* swpb w0, w1, [x5] */
		{ 0x4c9f70c0, { "x6", WRITES } },                      /* st1 {v0.16b}, [x6], #16 */
		{ 0xd50b7423, { "x3", WRITES } },                      /* dc zva, x3 */
		/* ld1w {z0.s}, p0/z, [x1, x2, lsl #2] */
		{ 0xa5424020, { "x1", "x2", .scale = 4, READS } },
		{ 0x58000048, { .displacement = PC + 8, READS } },     /* ldr x8, .+8 */
	};
	/* clang-format on */
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct instruction instruction = addresses_of(cases[i].word);
		const struct memory_operand *got = instruction.operands, *want = &cases[i].operand;
		assert_int_equal(instruction.operand_count, 1);
		assert_string_equal(got->base ?: "", want->base ?: "");
		assert_string_equal(got->index ?: "", want->index ?: "");
		assert_int_equal(got->index_width, want->index_width);
		assert_int_equal(got->scale, want->scale);
		assert_int_equal(got->displacement, want->displacement);
		assert_int_equal(got->reads, want->reads);
		assert_int_equal(got->writes, want->writes);
	}
}

TEST(other_instructions_have_no_access_and_only_relative_ones_a_target)
{
	static const struct {
		uint32_t word;
		uint64_t target;
	} cases[] = {
		{ 0xf9800410, 0 },       /* prfm pstl1keep, [x0, #8] */
		{ 0x8b020020, 0 },       /* add x0, x1, x2 */
		{ 0x97fffffe, PC - 8 },  /* bl .-8 */
		{ 0x54000081, PC + 16 }, /* b.ne .+16 */
		{ 0xb4000100, PC + 32 }, /* cbz x0, .+32 */
		{ 0x371fffe0, PC - 4 },  /* tbnz w0, #3, .-4 */
		{ 0x30000020, PC + 5 },  /* adr x0, .+5 */
		{ 0x90000000, 0 },       /* adrp x0, . */
		{ 0xd63f0100, 0 },       /* blr x8 */
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(addresses_of(cases[i].word).operand_count, 0);
		assert_int_equal(addresses_of(cases[i].word).target, cases[i].target);
	}
}

static bool decode(uint32_t word, size_t size, uint64_t address, struct instruction *instruction)
{
	return aarch64_decoder.decode((struct span){ (const uint8_t *)&word, size }, address, true,
				      instruction);
}

TEST(every_whole_aligned_word_has_a_text)
{
	static const struct {
		uint32_t word;
		const char *text;
	} cases[] = {
		{ 0xd65f03c0, "ret" },
		{ 0x8b020020, "add x0, x1, x2" },
		{ 0xc8e8fc41, "casal x8, x1, [x2]" },
		{ 0xb8e00081, "ldaddal w0, w1, [x4]" },
		{ 0x382080a1, "swpb w0, w1, [x5]" },
		{ 0x00000000, "udf #0" },
		{ 0xffffffff, ".inst 0xffffffff" },
	};
	struct instruction instruction;
	if (!aarch64_decoder.is_built_in)
		skip();
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_true(decode(cases[i].word, 4, PC, &instruction));
		assert_int_equal(instruction.size, 4);
		assert_string_equal(instruction.text, cases[i].text);
	}
	assert_false(decode(cases->word, 3, PC, &instruction));
	assert_false(decode(cases->word, 4, PC + 2, &instruction));
}

TEST(a_register_is_known_by_the_name_of_any_system)
{
	assert_true(aarch64_decoder.is_same_register("x29", "R29"));
	assert_true(aarch64_decoder.is_same_register("x29", "fp"));
	assert_true(aarch64_decoder.is_same_register("lr", "X30"));
	assert_true(aarch64_decoder.is_same_register("sp", "SP"));
	assert_false(aarch64_decoder.is_same_register("x2", "R29"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_access_has_the_address_that_the_cpu_computes),
		cmocka_unit_test(other_instructions_have_no_access_and_only_relative_ones_a_target),
		cmocka_unit_test(every_whole_aligned_word_has_a_text),
		cmocka_unit_test(a_register_is_known_by_the_name_of_any_system),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
