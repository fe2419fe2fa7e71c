#!/usr/bin/env bats
# Traces of real JVMs, beyond the sample in tests/cli/tracing.bats.

load ../cli/corpus
load ../cli/tracing

@test "JDK 8, Parallel: traced by QEMU" { check_writes_under_qemu 8 Parallel; }
@test "JDK 11, G1: traced by QEMU" { check_writes_under_qemu 11 G1; }
@test "JDK 21, Parallel: traced by QEMU" { check_writes_under_qemu 21 Parallel; }
@test "JDK 25, G1: traced by QEMU" { check_writes_under_qemu 25 G1; }
@test "JDK 26, G1: traced by QEMU" { check_writes_under_qemu 26 G1; }
@test "JDK 27, G1: traced by QEMU" { check_writes_under_qemu 27 G1; }

@test "JDK 8, Serial: traced by lackey" { check_writes_under_lackey 8 Serial; }

@test "JDK 8, Serial: traced by perf" { check_writes_under_perf 8 Serial; }
@test "JDK 17, G1: traced by perf" { check_writes_under_perf 17 G1; }
@test "JDK 25, Parallel: traced by perf" { check_writes_under_perf 25 Parallel; }
@test "JDK 26, Parallel: traced by perf" { check_writes_under_perf 26 Parallel; }
@test "JDK 27, Parallel: traced by perf" { check_writes_under_perf 27 Parallel; }
