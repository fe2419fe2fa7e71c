#!/usr/bin/env bats
# Stacks and locks under every collector and locking scheme; crashes; threads at random moments.

load ../cli/stacks

@test "JDK 8, Serial: stacks and locks" { check_stacks 8 Serial; }
@test "JDK 8, G1: stacks and locks" { check_stacks 8 G1; }
@test "JDK 11, Serial: stacks and locks" { check_stacks 11 Serial; }
@test "JDK 11, Parallel: stacks and locks" { check_stacks 11 Parallel; }
@test "JDK 11, G1: stacks and locks" { check_stacks 11 G1; }
@test "JDK 11, Epsilon: stacks and locks" { check_stacks 11 Epsilon; }
@test "JDK 17, Serial: stacks and locks" { check_stacks 17 Serial; }
@test "JDK 17, Parallel: stacks and locks" { check_stacks 17 Parallel; }
@test "JDK 17, G1: stacks and locks" { check_stacks 17 G1; }
@test "JDK 17, Shenandoah: stacks and locks" { check_stacks 17 Shenandoah; }
@test "JDK 17, ZGC: stacks and locks" { check_stacks 17 Z; }
@test "JDK 21, Serial: stacks and locks" { check_stacks 21 Serial; }
@test "JDK 21, Parallel: stacks and locks" { check_stacks 21 Parallel; }
@test "JDK 21, G1: stacks and locks" { check_stacks 21 G1; }
@test "JDK 21, Shenandoah: stacks and locks" { check_stacks 21 Shenandoah; }
@test "JDK 21, ZGC: stacks and locks" { check_stacks 21 Z; }
@test "JDK 25, Serial: stacks and locks" { check_stacks 25 Serial; }
@test "JDK 25, Parallel: stacks and locks" { check_stacks 25 Parallel; }
@test "JDK 25, Shenandoah: stacks and locks" { check_stacks 25 Shenandoah; }
@test "JDK 25, ZGC: stacks and locks" { check_stacks 25 Z; }
@test "JDK 25, Epsilon: stacks and locks" { check_stacks 25 Epsilon; }

@test "JDK 26, Serial: stacks and locks" { check_stacks 26 Serial; }
@test "JDK 26, Parallel: stacks and locks" { check_stacks 26 Parallel; }
@test "JDK 26, Shenandoah: stacks and locks" { check_stacks 26 Shenandoah; }
@test "JDK 26, ZGC: stacks and locks" { check_stacks 26 Z; }
@test "JDK 26, Epsilon: stacks and locks" { check_stacks 26 Epsilon; }

@test "JDK 27, Serial: stacks and locks" { check_stacks 27 Serial; }
@test "JDK 27, Parallel: stacks and locks" { check_stacks 27 Parallel; }
@test "JDK 27, Shenandoah: stacks and locks" { check_stacks 27 Shenandoah; }
@test "JDK 27, ZGC: stacks and locks" { check_stacks 27 Z; }
@test "JDK 27, Epsilon: stacks and locks" { check_stacks 27 Epsilon; }
@test "JDK 8, CMS: stacks and locks" { check_stacks 8 ConcMarkSweep; }
@test "JDK 21, generational ZGC: stacks and locks" { check_stacks 21 Z -XX:+ZGenerational; }

@test "JDK 11, G1: locks, biased" { check_stacks 11 G1 -XX:BiasedLockingStartupDelay=0; }
@test "JDK 21, G1: locks, lightweight" { check_stacks 21 G1 -XX:LockingMode=2; }
@test "JDK 21, G1: locks, monitors only" { check_stacks 21 G1 -XX:LockingMode=0; }
@test "JDK 25, G1: locks, on the stack" { check_stacks 25 G1 -XX:LockingMode=1; }
@test "JDK 25, G1: locks, monitor table" { check_stacks 25 G1 -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: locks, monitor table" { check_stacks 26 G1 -XX:+UseCompactObjectHeaders; }
@test "JDK 27, G1: stacks and locks, full headers" { check_stacks 27 G1 -XX:-UseCompactObjectHeaders; }

@test "JDK 8, G1: crashes" { check_crashes 8; }
@test "JDK 11, G1: crashes" { check_crashes 11; }
@test "JDK 21, G1: crashes" { check_crashes 21; }
@test "JDK 25, G1: crashes" { check_crashes 25; }
@test "JDK 26, G1: crashes" { check_crashes 26; }
@test "JDK 27, G1: crashes" { check_crashes 27; }

@test "JDK 8, G1: running threads, 99% unwound" { check_running 8 "$TRIES"; }
@test "JDK 11, G1: running threads, 99% unwound" { check_running 11 "$TRIES"; }
@test "JDK 17, G1: running threads, 99% unwound" { check_running 17 "$TRIES"; }
@test "JDK 21, G1: running threads, 99% unwound" { check_running 21 "$TRIES"; }
@test "JDK 25, G1: running threads, 99% unwound" { check_running 25 "$TRIES"; }
@test "JDK 26, G1: running threads, 99% unwound" { check_running 26 "$TRIES"; }
@test "JDK 27, G1: running threads, 99% unwound" { check_running 27 "$TRIES"; }
