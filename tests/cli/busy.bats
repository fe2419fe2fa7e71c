#!/usr/bin/env bats
# Cores taken while threads and the collector work: a sample of tests/matrix.
# shellcheck disable=SC2154  # corpus.bash sets $out and $outcome

load corpus
load twin

@test "JDK 8, Parallel: allocating" { check_busy 8 Parallel alloc; }
@test "JDK 25, G1: allocating" { check_busy 25 G1 alloc; }
@test "JDK 17, Serial: full collections" { check_busy 17 Serial gcloop; }
@test "JDK 21, Parallel: young collections" { check_busy 21 Parallel ygc; }
@test "JDK 17, G1: unloaded classes" { check_busy 17 G1 unload; }
@test "JDK 21, G1: virtual threads" { also=check_stack_chunks check_busy 21 G1 virtual; }

@test "JDK 17, G1: stopped after copying" { check_stopped 17 G1 copied; }
@test "JDK 25, G1: stopped in a compaction" { check_stopped 25 G1 compacting; }

@test "JDK 25, Serial: stopped after copying, compact headers" {
	check_stopped 25 Serial copied -XX:+UseCompactObjectHeaders
}

@test "JDK 25, G1: posing as a newer release" {
	use_jdk 25
	make_core NewerRelease -XX:+UseG1GC
	check_known_counts
	[[ $outcome == exact ]]
	[[ $(wc -l <"$out/stderr") == 1 ]]
	grep 'warning: .*JDK 99 is newer' "$out/stderr"
	"$JCOREADDR" info "$out/core" --format json | jq -e '.jdk.feature == 99'
}
