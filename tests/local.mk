# Every entry of TESTS speaks TAP: a .bats file through bats, any other is a cmocka program.
# A cmocka program runs one group, since TAP allows one plan.

TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh

TEST_EXTENSIONS = .bats
BATS_LOG_DRIVER = $(TAP_DRIVER)
BATS_LOG_COMPILER = $(top_srcdir)/build-aux/run-bats
LOG_DRIVER = $(TAP_DRIVER)
LOG_COMPILER = timeout --foreground --signal=KILL 600

# The sanitizers exit with 1 by default, which would pass for an expected refusal of bad input.
AM_TESTS_ENVIRONMENT = \
	export JCOREADDR='$(abs_top_builddir)/jcoreaddr$(EXEEXT)'; \
	export TOP_SRCDIR='$(abs_top_srcdir)'; \
	export TOP_BUILDDIR='$(abs_top_builddir)'; \
	export CMOCKA_MESSAGE_OUTPUT=TAP; \
	export ASAN_OPTIONS="exitcode=99:$$ASAN_OPTIONS"; \
	export UBSAN_OPTIONS="exitcode=99:print_stacktrace=1:$$UBSAN_OPTIONS";

# Left by tests/cli/checker/schemas.py.
CLEANFILES += tests/*.valid
