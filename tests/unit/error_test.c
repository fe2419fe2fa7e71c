/* An error keeps its code while it gains context. */
#include "base/error.h"

#include <errno.h>

#include "unit.h"

static void check_and_free(struct error *err, enum error_code code, const char *message)
{
	assert_int_equal(error_code(err), code);
	assert_string_equal(error_message(err), message);
	error_free(err);
}

TEST(every_code_survives_wrapping)
{
	for (enum error_code code = ERROR_NO_MEMORY; code <= ERROR_LIMIT; code++) {
		struct error *err = error_new(code, "%d%% read, %s", 40, "%s");
		err = error_wrap(error_wrap(err, "section %d", 2), "%s", "core");
		check_and_free(err, code, "core: section 2: 40% read, %s");
	}
}

TEST(a_failed_system_call_keeps_its_code_and_reason)
{
	errno = ENOENT;
	check_and_free(error_wrap(error_from_errno("cannot open %s", "x"), "index"), ERROR_SYSTEM,
		       "index: cannot open x: No such file or directory");
}

TEST(wrapping_leaves_the_shared_error_of_memory_as_it_was)
{
	check_and_free(error_wrap(error_out_of_memory(), "heap"), ERROR_NO_MEMORY,
		       "heap: out of memory");
	check_and_free(error_out_of_memory(), ERROR_NO_MEMORY, "out of memory");
}

TEST(success_stays_success)
{
	assert_null(error_wrap(NULL, "context"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_code_survives_wrapping),
		cmocka_unit_test(a_failed_system_call_keeps_its_code_and_reason),
		cmocka_unit_test(wrapping_leaves_the_shared_error_of_memory_as_it_was),
		cmocka_unit_test(success_stays_success),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
