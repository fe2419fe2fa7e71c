/* The binary search, against a linear one. */
#include "base/search.h"

#include "base/cleanup.h"
#include "base/vector.h"
#include "unit.h"

#define MAX_COUNT 70

static bool has_reached(size_t i, size_t first, size_t count, unsigned *probes)
{
	assert_true(i < count);
	++*probes;
	return i >= first;
}

TEST(every_answer_is_found_in_few_probes_within_the_count)
{
	for (size_t count = 0; count <= MAX_COUNT; count++)
		for (size_t first = 0; first <= count; first++) {
			unsigned probes = 0;
			size_t found =
				FIRST_INDEX_WHERE(i, count, has_reached(i, first, count, &probes));
			assert_int_equal(found, first);
			assert_in_range(probes, 0, 7); /* 2^7 > MAX_COUNT */
		}
}

TEST(a_count_may_exceed_32_bits)
{
	const size_t count = (size_t)1 << 40;
	assert_int_equal(FIRST_INDEX_WHERE(i, count, i >= count - 3), count - 3);
}

struct item {
	uint32_t key;
};

TEST(keys_with_repeats_and_gaps_agree_with_a_linear_search)
{
	AUTO(vector_free) VECTOR(struct item) items = { 0 };
	for (uint32_t last = 0; items.count < MAX_COUNT; last += random_below(3)) {
		assert_non_null(VECTOR_PUSH(&items, { last }));
		for (uint32_t key = 0; key <= last + 1; key++) {
			size_t linear = 0;
			while (linear < items.count && items.items[linear].key <= key)
				linear++;
			assert_int_equal(VECTOR_FIRST_ABOVE(&items, key, key), linear);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_answer_is_found_in_few_probes_within_the_count),
		cmocka_unit_test(a_count_may_exceed_32_bits),
		cmocka_unit_test(keys_with_repeats_and_gaps_agree_with_a_linear_search),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
