EXTRA_DIST += \
	.clang-format \
	.clang-tidy \
	build-aux/build \
	build-aux/install-packages \
	build-aux/lint \
	build-aux/packages \
	build-aux/quickstart \
	build-aux/run-bats \
	build-aux/run-tests

# For build-aux/lint.
.PHONY: print-compiler-flags
print-compiler-flags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CMOCKA_CFLAGS) $(AM_CFLAGS)
