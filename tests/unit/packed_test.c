/* UNSIGNED5 integers, and the cursors over the target's memory from which they are read. */
#include "hotspot/vm/packed.h"

#include "fake_vm.h"

#define ROUNDS 2000

/* Over the first `size` bytes, with nothing readable after them. */
static struct cursor cursor_of(struct vm *vm, const struct bytes *bytes, size_t size)
{
	return cursor_at(vm->memory, fake_place(vm, bytes->data, size));
}

/* The bytes give the value and are all used, and every shorter part of them fails. */
static void check_unsigned(const struct bytes *bytes, unsigned bias, uint32_t value)
{
	AUTO_VM *vm = fake_vm(17);
	struct cursor cursor = cursor_of(vm, bytes, bytes->size);
	assert_int_equal(cursor_unsigned5(&cursor, bias), value);
	assert_false(cursor.failed);
	assert_int_equal(cursor.left, 0);
	for (size_t size = 0; size < bytes->size; size++) {
		cursor = cursor_of(vm, bytes, size);
		cursor_unsigned5(&cursor, bias);
		assert_true(cursor.failed);
	}
}

/*
 * The least and the greatest value of each length. They are worked out from the definition of the
 * coding: the sum of (byte - bias) * 64^place. HotSpot's unsigned5.hpp states 0xbe, 0x307e and
 * 0xc207e as the greatest values of one to three bytes with the bias.
 */
static const struct {
	unsigned bias;
	uint32_t value;
	const char *hex;
} limits[] = {
	{ 0, 0, "00" },
	{ 0, 191, "bf" },
	{ 0, 192, "c0 00" },
	{ 0, 12479, "ff bf" },
	{ 0, 12480, "c0 c0 00" },
	{ 0, 798911, "ff ff bf" },
	{ 0, 798912, "c0 c0 c0 00" },
	{ 0, 51130559, "ff ff ff bf" },
	{ 0, 51130560, "c0 c0 c0 c0 00" },
	{ 0, UINT32_MAX, "ff fc fc fc fc" },
	{ 1, 0, "01" },
	{ 1, 0xbe, "bf" },
	{ 1, 0xbf, "c0 01" },
	{ 1, 0x307e, "ff bf" },
	{ 1, 0x307f, "c0 c0 01" },
	{ 1, 0xc207e, "ff ff bf" },
	{ 1, 0xc207f, "c0 c0 c0 01" },
	{ 1, 0x308207e, "ff ff ff bf" },
	{ 1, 0x308207f, "c0 c0 c0 c0 01" },
	{ 1, UINT32_MAX, "c0 fe fd fd fd" },
};

TEST(each_length_has_its_specified_range)
{
	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		struct bytes bytes = bytes_of_hex(limits[i].hex);
		check_unsigned(&bytes, limits[i].bias, limits[i].value);
	}
}

static void check_round_trip(uint32_t value, unsigned bias)
{
	struct bytes bytes = { 0 };
	put_unsigned5(&bytes, value, bias);
	check_unsigned(&bytes, bias, value);
}

TEST(any_value_comes_back_and_any_cut_fails)
{
	for (size_t i = 0; i < COUNT_OF(limits); i++)
		for (int step = -2; step <= 2; step++)
			check_round_trip(limits[i].value + step, limits[i].bias);
	for (unsigned round = 0; round < ROUNDS; round++)
		check_round_trip(random_magnitude(), round % 2);
}

TEST(signed_values_are_in_zigzag_order)
{
	static const int32_t values[] = { 0, -1, 1, -2, 2, -96, 96, INT32_MAX, INT32_MIN };
	struct bytes bytes = bytes_of_hex("00 01 02 03 04 bf c000 fefcfcfcfc fffcfcfcfc");
	struct cursor cursor = { bytes.data, bytes.size, false };
	for (size_t i = 0; i < COUNT_OF(values); i++)
		assert_int_equal(cursor_signed5(&cursor, 0), values[i]);
	assert_false(cursor.failed);
}

TEST(a_stream_of_signed_values_comes_back)
{
	for (unsigned bias = 0; bias <= 1; bias++) {
		int32_t values[1000] = { INT32_MIN, INT32_MAX, 0, -1 };
		struct bytes bytes = { 0 };
		for (size_t i = 4; i < COUNT_OF(values); i++)
			values[i] = (int32_t)(i % 2 ? random_magnitude() : ~random_magnitude());
		for (size_t i = 0; i < COUNT_OF(values); i++)
			put_signed5(&bytes, values[i], bias);
		struct cursor cursor = { bytes.data, bytes.size, false };
		for (size_t i = 0; i < COUNT_OF(values); i++)
			assert_int_equal(cursor_signed5(&cursor, bias), values[i]);
		assert_false(cursor.failed);
		assert_int_equal(cursor.left, 0);
	}
}

TEST(a_zero_byte_is_damage_under_the_bias)
{
	for (size_t place = 0; place < 5; place++) {
		struct bytes bytes = bytes_of_hex("c0 c0 c0 c0 c0 01");
		bytes.data[place] = 0;
		struct cursor cursor = { bytes.data, bytes.size, false };
		cursor_unsigned5(&cursor, 1);
		assert_true(cursor.failed);
		cursor_unsigned5(&cursor, 1);
		assert_true(cursor.failed);
	}
}

TEST(random_bytes_are_read_one_to_five_at_a_time)
{
	for (unsigned round = 0; round < ROUNDS; round++) {
		AUTO_VM *vm = fake_vm(17);
		struct bytes bytes = random_bytes(40);
		struct cursor cursor = cursor_of(vm, &bytes, bytes.size);
		while (!cursor.failed) {
			size_t before = cursor.left;
			cursor_unsigned5(&cursor, round % 2);
			assert_in_range(before - cursor.left, cursor.failed ? 0 : 1, 5);
		}
	}
}

TEST(a_cursor_spans_two_runs_but_no_gap)
{
	struct bytes bytes = bytes_of_hex("01 02 03 04 05 06 07 08 09");
	for (size_t split = 0; split <= bytes.size; split++)
		for (size_t size = 0; size <= bytes.size + 1; size++) {
			AUTO_VM *vm = fake_vm(17);
			AUTO_FREE uint8_t *copy = NULL;
			uint64_t address = fake_place_split(vm, bytes.data, bytes.size, split);
			struct cursor cursor = cursor_over(vm->memory, address, size, &copy);
			assert_int_equal(cursor.failed, size > bytes.size);
			if (cursor.failed)
				continue;
			assert_int_equal(cursor.left, size);
			assert_memory_equal(cursor.pos, bytes.data, size);
		}
}

TEST(an_absurd_size_fails_before_any_allocation)
{
	AUTO_VM *vm = fake_vm(17);
	AUTO_FREE uint8_t *copy = NULL;
	assert_true(cursor_over(vm->memory, fake_place(vm, "x", 1), GIB, &copy).failed);
	assert_null(copy);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_length_has_its_specified_range),
		cmocka_unit_test(any_value_comes_back_and_any_cut_fails),
		cmocka_unit_test(signed_values_are_in_zigzag_order),
		cmocka_unit_test(a_stream_of_signed_values_comes_back),
		cmocka_unit_test(a_zero_byte_is_damage_under_the_bias),
		cmocka_unit_test(random_bytes_are_read_one_to_five_at_a_time),
		cmocka_unit_test(a_cursor_spans_two_runs_but_no_gap),
		cmocka_unit_test(an_absurd_size_fails_before_any_allocation),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
