#!/usr/bin/env bats
# Shenandoah on every release that has it, at rest and at work.

load ../cli/corpus

generational=-XX:ShenandoahGCMode=generational

# Evacuates every region, in one cycle after another.
aggressive=-XX:ShenandoahGCHeuristics=aggressive

@test "JDK 17, Shenandoah" { check_subject 17 Shenandoah; }
@test "JDK 20, Shenandoah" { check_subject 20 Shenandoah; }
@test "JDK 21, Shenandoah" { check_subject 21 Shenandoah; }
@test "JDK 22, Shenandoah" { check_subject 22 Shenandoah; }
@test "JDK 23, Shenandoah" { check_subject 23 Shenandoah; }
@test "JDK 24, Shenandoah" { check_subject 24 Shenandoah; }
@test "JDK 25, Shenandoah" { check_subject 25 Shenandoah; }
@test "JDK 26, Shenandoah" { check_subject 26 Shenandoah; }
@test "JDK 27, Shenandoah" { check_subject 27 Shenandoah; }
@test "JDK 24, generational Shenandoah" { check_subject 24 Shenandoah "$generational"; }
@test "JDK 25, generational Shenandoah" { check_subject 25 Shenandoah "$generational"; }
@test "JDK 25, Shenandoah: compact headers" { check_subject 25 Shenandoah -XX:+UseCompactObjectHeaders; }
@test "JDK 26, generational Shenandoah" { check_subject 26 Shenandoah "$generational"; }
@test "JDK 26, Shenandoah: compact headers" { check_subject 26 Shenandoah -XX:+UseCompactObjectHeaders; }
@test "JDK 27, generational Shenandoah" { check_subject 27 Shenandoah "$generational"; }
@test "JDK 27, Shenandoah: full headers" { check_subject 27 Shenandoah -XX:-UseCompactObjectHeaders; }

@test "JDK 17, Shenandoah: allocating" { check_busy 17 Shenandoah alloc; }
@test "JDK 17, Shenandoah: unloaded classes" { check_busy 17 Shenandoah unload; }
@test "JDK 17, Shenandoah: evacuating" { check_busy 17 Shenandoah gcloop "$aggressive"; }
@test "JDK 17, Shenandoah: degenerated collections" { check_busy 17 Shenandoah ygc -XX:ShenandoahGCMode=passive; }
@test "JDK 17, Shenandoah: full collections" { check_busy 17 Shenandoah gcloop -XX:-ExplicitGCInvokesConcurrent; }

@test "JDK 25, Shenandoah: allocating" { check_busy 25 Shenandoah alloc; }
@test "JDK 25, Shenandoah: unloaded classes" { check_busy 25 Shenandoah unload; }
@test "JDK 25, Shenandoah: evacuating" { check_busy 25 Shenandoah gcloop "$aggressive"; }
@test "JDK 25, Shenandoah: degenerated collections" { check_busy 25 Shenandoah ygc -XX:ShenandoahGCMode=passive; }
@test "JDK 25, Shenandoah: full collections" { check_busy 25 Shenandoah gcloop -XX:-ExplicitGCInvokesConcurrent; }
@test "JDK 25, Shenandoah: evacuating with compact headers" { check_busy 25 Shenandoah gcloop "$aggressive" -XX:+UseCompactObjectHeaders; }

@test "JDK 26, Shenandoah: allocating" { check_busy 26 Shenandoah alloc; }
@test "JDK 26, Shenandoah: unloaded classes" { check_busy 26 Shenandoah unload; }
@test "JDK 26, Shenandoah: evacuating" { check_busy 26 Shenandoah gcloop "$aggressive"; }
@test "JDK 26, Shenandoah: degenerated collections" { check_busy 26 Shenandoah ygc -XX:ShenandoahGCMode=passive; }
@test "JDK 26, Shenandoah: full collections" { check_busy 26 Shenandoah gcloop -XX:-ExplicitGCInvokesConcurrent; }
@test "JDK 26, Shenandoah: evacuating with compact headers" { check_busy 26 Shenandoah gcloop "$aggressive" -XX:+UseCompactObjectHeaders; }

@test "JDK 27, Shenandoah: allocating" { check_busy 27 Shenandoah alloc; }
@test "JDK 27, Shenandoah: unloaded classes" { check_busy 27 Shenandoah unload; }
@test "JDK 27, Shenandoah: evacuating" { check_busy 27 Shenandoah gcloop "$aggressive"; }
@test "JDK 27, Shenandoah: degenerated collections" { check_busy 27 Shenandoah ygc -XX:ShenandoahGCMode=passive; }
@test "JDK 27, Shenandoah: full collections" { check_busy 27 Shenandoah gcloop -XX:-ExplicitGCInvokesConcurrent; }
@test "JDK 27, Shenandoah: evacuating with full headers" { check_busy 27 Shenandoah gcloop "$aggressive" -XX:-UseCompactObjectHeaders; }

@test "JDK 24, generational Shenandoah: allocating" { check_busy 24 Shenandoah alloc "$generational"; }
@test "JDK 24, generational Shenandoah: global collections" { check_busy 24 Shenandoah gcloop "$generational"; }
@test "JDK 24, generational Shenandoah: unloaded classes" { check_busy 24 Shenandoah unload "$generational"; }

@test "JDK 25, generational Shenandoah: allocating" { check_busy 25 Shenandoah alloc "$generational"; }
@test "JDK 25, generational Shenandoah: global collections" { check_busy 25 Shenandoah gcloop "$generational"; }
@test "JDK 25, generational Shenandoah: unloaded classes" { check_busy 25 Shenandoah unload "$generational"; }
@test "JDK 26, generational Shenandoah: allocating" { check_busy 26 Shenandoah alloc "$generational"; }
@test "JDK 26, generational Shenandoah: global collections" { check_busy 26 Shenandoah gcloop "$generational"; }
@test "JDK 26, generational Shenandoah: unloaded classes" { check_busy 26 Shenandoah unload "$generational"; }
@test "JDK 27, generational Shenandoah: allocating" { check_busy 27 Shenandoah alloc "$generational"; }
@test "JDK 27, generational Shenandoah: global collections" { check_busy 27 Shenandoah gcloop "$generational"; }
@test "JDK 27, generational Shenandoah: unloaded classes" { check_busy 27 Shenandoah unload "$generational"; }
