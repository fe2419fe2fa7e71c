cli_tests = \
	tests/cli/agent.bats \
	tests/cli/architecture.bats \
	tests/cli/busy.bats \
	tests/cli/code.bats \
	tests/cli/collectors.bats \
	tests/cli/compressed.bats \
	tests/cli/concurrent.bats \
	tests/cli/crash.bats \
	tests/cli/crash_forms.bats \
	tests/cli/crash_rules.bats \
	tests/cli/damage.bats \
	tests/cli/dumps.bats \
	tests/cli/errors.bats \
	tests/cli/export.bats \
	tests/cli/fixtures.bats \
	tests/cli/heap.bats \
	tests/cli/life.bats \
	tests/cli/manual.bats \
	tests/cli/output.bats \
	tests/cli/page.bats \
	tests/cli/pointers.bats \
	tests/cli/programs.bats \
	tests/cli/random_damage.bats \
	tests/cli/secrets.bats \
	tests/cli/threads.bats \
	tests/cli/trace_formats.bats \
	tests/cli/trace_output.bats \
	tests/cli/trace_time.bats \
	tests/cli/tracing.bats \
	tests/cli/verify.bats \
	tests/cli/zgc.bats

TESTS += $(cli_tests)
EXTRA_DIST += $(cli_tests) \
	tests/cli/agent.bash \
	tests/cli/browser.py \
	tests/cli/cells.bash \
	tests/cli/checker \
	tests/cli/compare_joined.py \
	tests/cli/corpus.bash \
	tests/cli/crash.bash \
	tests/cli/damage.bash \
	tests/cli/heap.bash \
	tests/cli/life.bash \
	tests/cli/pad_core.py \
	tests/cli/sort_core.py \
	tests/cli/stacks.bash \
	tests/cli/trace_samples.bash \
	tests/cli/tracing.bash \
	tests/fixtures
