EXTRA_DIST += \
	corpus/bench/Crowd.java \
	corpus/bench/LongList.java \
	corpus/bench/Pauses.java \
	corpus/bench/Population.java \
	corpus/bench/Tangle.java \
	corpus/bench/empty_agent.c \
	corpus/bench/make_trace.c \
	tests/bench/areas/aarch64.py \
	tests/bench/areas/agent.py \
	tests/bench/areas/collectors.py \
	tests/bench/areas/compressed.py \
	tests/bench/areas/crash.py \
	tests/bench/areas/heap.py \
	tests/bench/areas/leaks.py \
	tests/bench/areas/lookup.py \
	tests/bench/areas/report.py \
	tests/bench/areas/tangle.py \
	tests/bench/areas/threads.py \
	tests/bench/areas/trace.py \
	tests/bench/areas/visualvm.py \
	tests/bench/measure.py \
	tests/bench/results.py \
	tests/bench/run.py \
	tests/bench/workload.py

# tests/bench/run.py describes BENCH, BENCH_DIR, BENCH_JDK and BENCH_OBJECTS.
.PHONY: bench
bench: all
	@$(AM_TESTS_ENVIRONMENT) python3 -B $(srcdir)/tests/bench/run.py
