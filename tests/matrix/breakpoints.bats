#!/usr/bin/env bats
# Cores taken at a breakpoint in a collection.

load ../cli/corpus

@test "JDK 8, Serial: stopped after copying" { check_stopped 8 Serial copied; }
@test "JDK 8, Serial: stopped in a compaction" { check_stopped 8 Serial compacting; }

@test "JDK 8, Parallel: stopped after copying" { check_stopped 8 Parallel copied; }
@test "JDK 8, Parallel: stopped in a compaction" { check_stopped 8 Parallel compacting; }

@test "JDK 8, G1: stopped after copying" { check_stopped 8 G1 copied; }
@test "JDK 8, G1: stopped in a compaction" { check_stopped 8 G1 compacting; }

@test "JDK 17, Serial: stopped after copying" { check_stopped 17 Serial copied; }
@test "JDK 17, Serial: stopped in a compaction" { check_stopped 17 Serial compacting; }

@test "JDK 17, Parallel: stopped after copying" { check_stopped 17 Parallel copied; }
@test "JDK 17, Parallel: stopped in a compaction" { check_stopped 17 Parallel compacting; }

@test "JDK 17, G1: stopped after copying" { check_stopped 17 G1 copied; }
@test "JDK 17, G1: stopped while copying" { check_stopped 17 G1 stealing; }
@test "JDK 17, G1: stopped in a compaction" { check_stopped 17 G1 compacting; }

@test "JDK 21, Serial: stopped after copying" { check_stopped 21 Serial copied; }
@test "JDK 21, Serial: stopped in a compaction" { check_stopped 21 Serial compacting; }

@test "JDK 21, Parallel: stopped after copying" { check_stopped 21 Parallel copied; }
@test "JDK 21, Parallel: stopped in a compaction" { check_stopped 21 Parallel compacting; }

@test "JDK 21, G1: stopped after copying" { check_stopped 21 G1 copied; }
@test "JDK 21, G1: stopped while copying" { check_stopped 21 G1 stealing; }
@test "JDK 21, G1: stopped in a compaction" { check_stopped 21 G1 compacting; }

@test "JDK 25, Serial: stopped after copying" { check_stopped 25 Serial copied; }
@test "JDK 25, Serial: stopped in a compaction" { check_stopped 25 Serial compacting; }
@test "JDK 26, Serial: stopped after copying" { check_stopped 26 Serial copied; }
@test "JDK 26, Serial: stopped in a compaction" { check_stopped 26 Serial compacting; }
@test "JDK 27, Serial: stopped after copying" { check_stopped 27 Serial copied; }
@test "JDK 27, Serial: stopped in a compaction" { check_stopped 27 Serial compacting; }

@test "JDK 25, Parallel: stopped after copying" { check_stopped 25 Parallel copied; }
@test "JDK 25, Parallel: stopped in a compaction" { check_stopped 25 Parallel compacting; }
@test "JDK 26, Parallel: stopped after copying" { check_stopped 26 Parallel copied; }
@test "JDK 26, Parallel: stopped in a compaction" { check_stopped 26 Parallel compacting; }
@test "JDK 27, Parallel: stopped after copying" { check_stopped 27 Parallel copied; }
@test "JDK 27, Parallel: stopped in a compaction" { check_stopped 27 Parallel compacting; }

@test "JDK 25, G1: stopped after copying" { check_stopped 25 G1 copied; }
@test "JDK 25, G1: stopped while copying" { check_stopped 25 G1 stealing; }
@test "JDK 25, G1: stopped in a compaction" { check_stopped 25 G1 compacting; }
@test "JDK 26, G1: stopped after copying" { check_stopped 26 G1 copied; }
@test "JDK 26, G1: stopped while copying" { check_stopped 26 G1 stealing; }
@test "JDK 26, G1: stopped in a compaction" { check_stopped 26 G1 compacting; }
@test "JDK 27, G1: stopped after copying" { check_stopped 27 G1 copied; }
@test "JDK 27, G1: stopped while copying" { check_stopped 27 G1 stealing; }
@test "JDK 27, G1: stopped in a compaction" { check_stopped 27 G1 compacting; }

@test "JDK 25, Serial: stopped after copying, compact headers" { check_stopped 25 Serial copied -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Serial: stopped in a compaction, compact headers" { check_stopped 25 Serial compacting -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: stopped after copying, compact headers" { check_stopped 26 Serial copied -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: stopped in a compaction, compact headers" { check_stopped 26 Serial compacting -XX:+UseCompactObjectHeaders; }
@test "JDK 27, Serial: stopped after copying, full headers" { check_stopped 27 Serial copied -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Serial: stopped in a compaction, full headers" { check_stopped 27 Serial compacting -XX:-UseCompactObjectHeaders; }

@test "JDK 25, Parallel: stopped after copying, compact headers" { check_stopped 25 Parallel copied -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Parallel: stopped in a compaction, compact headers" { check_stopped 25 Parallel compacting -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: stopped after copying, compact headers" { check_stopped 26 Parallel copied -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: stopped in a compaction, compact headers" { check_stopped 26 Parallel compacting -XX:+UseCompactObjectHeaders; }
@test "JDK 27, Parallel: stopped after copying, full headers" { check_stopped 27 Parallel copied -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Parallel: stopped in a compaction, full headers" { check_stopped 27 Parallel compacting -XX:-UseCompactObjectHeaders; }

@test "JDK 25, G1: stopped after copying, compact headers" { check_stopped 25 G1 copied -XX:+UseCompactObjectHeaders; }
@test "JDK 25, G1: stopped while copying, compact headers" { check_stopped 25 G1 stealing -XX:+UseCompactObjectHeaders; }
@test "JDK 25, G1: stopped in a compaction, compact headers" { check_stopped 25 G1 compacting -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: stopped after copying, compact headers" { check_stopped 26 G1 copied -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: stopped while copying, compact headers" { check_stopped 26 G1 stealing -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: stopped in a compaction, compact headers" { check_stopped 26 G1 compacting -XX:+UseCompactObjectHeaders; }
@test "JDK 27, G1: stopped after copying, full headers" { check_stopped 27 G1 copied -XX:-UseCompactObjectHeaders; }
@test "JDK 27, G1: stopped while copying, full headers" { check_stopped 27 G1 stealing -XX:-UseCompactObjectHeaders; }
@test "JDK 27, G1: stopped in a compaction, full headers" { check_stopped 27 G1 compacting -XX:-UseCompactObjectHeaders; }
