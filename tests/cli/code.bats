#!/usr/bin/env bats
# Every nmethod, stub and interpreter codelet of a run.

load corpus
load twin

@test "JDK 8: code" { check_subject_and_code 8 G1; }
@test "JDK 11: code, in a segmented cache" { check_subject_and_code 11 Serial -XX:+SegmentedCodeCache; }
@test "JDK 17: code, with dense tables" { check_subject_and_code 17 Serial -XX:+DebugNonSafepoints; }
@test "JDK 21: code" { check_subject_and_code 21 G1; }
@test "JDK 25: code, in a segmented cache" { check_subject_and_code 25 Parallel -XX:+SegmentedCodeCache; }
