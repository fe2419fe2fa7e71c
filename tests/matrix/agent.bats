#!/usr/bin/env bats
# The agent, beyond the sample in tests/cli/agent.bats.

load ../cli/corpus
load ../cli/tracing
load ../cli/agent

@test "JDK 8, Serial: objects that move and die in a trace" { check_moves 8 Serial; }
@test "JDK 8, G1: objects that move and die in a trace" { check_moves 8 G1; }
@test "JDK 11, Serial: objects that move and die in a trace" { check_moves 11 Serial; }
@test "JDK 11, Parallel: objects that move and die in a trace" { check_moves 11 Parallel; }
@test "JDK 11, G1: objects that move and die in a trace" { check_moves 11 G1; }
@test "JDK 17, Serial: objects that move and die in a trace" { check_moves 17 Serial; }
@test "JDK 17, Parallel: objects that move and die in a trace" { check_moves 17 Parallel; }
@test "JDK 21, Serial: objects that move and die in a trace" { check_moves 21 Serial; }
@test "JDK 21, Parallel: objects that move and die in a trace" { check_moves 21 Parallel; }
@test "JDK 21, G1: objects that move and die in a trace" { check_moves 21 G1; }
@test "JDK 25, Serial: objects that move and die in a trace" { check_moves 25 Serial; }
@test "JDK 25, Parallel: objects that move and die in a trace" { check_moves 25 Parallel; }
@test "JDK 25, G1: objects that move and die in a trace" { check_moves 25 G1; }
@test "JDK 26, Serial: objects that move and die in a trace" { check_moves 26 Serial; }
@test "JDK 26, Parallel: objects that move and die in a trace" { check_moves 26 Parallel; }
@test "JDK 26, G1: objects that move and die in a trace" { check_moves 26 G1; }
@test "JDK 27, Serial: objects that move and die in a trace" { check_moves 27 Serial; }
@test "JDK 27, Parallel: objects that move and die in a trace" { check_moves 27 Parallel; }
@test "JDK 27, G1: objects that move and die in a trace" { check_moves 27 G1; }

@test "JDK 21, G1: code that is replaced in a trace" { check_reuse 21 G1; }
@test "JDK 17, Serial: code that is replaced in a trace" { check_reuse 17 Serial -XX:SweeperThreshold=0.00001 -Dbetween=Idle,Idle,; }
@test "JDK 21, G1: code that is replaced often, heap=off" { check_churn_with_heap_off 21 G1; }
@test "JDK 8, Serial: code that is reported late" { churn_with_late_reports 8 Serial -XX:ReservedCodeCacheSize=3m; }
@test "JDK 11, Serial: code that is reported late" { churn_with_late_reports 11 Serial -XX:ReservedCodeCacheSize=3m -XX:StartAggressiveSweepingAt=100; }
@test "JDK 17, Serial: code that is reported late" { churn_with_late_reports 17 Serial -XX:SweeperThreshold=0.00001; }
@test "JDK 21, G1: code that is reported late" { churn_with_late_reports 21 G1; }
@test "JDK 21, Shenandoah: code that is reported late" { churn_with_late_reports 21 Shenandoah; }

@test "JDK 8, Parallel: core with a sidecar" { check_joined 8 Parallel; }
@test "JDK 17, G1: core with a sidecar" { check_joined 17 G1; }
@test "JDK 21, Serial: core with a sidecar" { check_joined 21 Serial; }
@test "JDK 25, Parallel: core with a sidecar" { check_joined 25 Parallel; }
@test "JDK 26, Parallel: core with a sidecar" { check_joined 26 Parallel; }
@test "JDK 27, Parallel: core with a sidecar" { check_joined 27 Parallel; }
@test "JDK 17, Serial: core with a sidecar, under valgrind" { host=valgrind dump=kernel check_joined 17 Serial; }

@test "JDK 8, CMS: the agent records only code" { check_code_only 8 ConcMarkSweep; }
@test "JDK 17, Shenandoah: the agent records only code" { check_code_only 17 Shenandoah; }
@test "JDK 25, ZGC: the agent records only code" { check_code_only 25 Z; }
@test "JDK 26, ZGC: the agent records only code" { check_code_only 26 Z; }
@test "JDK 27, ZGC: the agent records only code" { check_code_only 27 Z; }
