# These need more than the README's test command installs: other JDKs, QEMU's machines and musl.
EXTRA_DIST += tests/platforms

.PHONY: check-platforms
check-platforms: all
	@$(AM_TESTS_ENVIRONMENT) $(srcdir)/build-aux/run-bats $(srcdir)/tests/platforms
