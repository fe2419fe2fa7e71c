#!/usr/bin/env bats
# Crash logs against the cores of their processes.

load ../cli/crash

@test "JDK 8, G1: a log agrees with its core, fault in C2" { check_log_and_core 8 c2; }
@test "JDK 11, G1: a log agrees with its core, fault in JNI" { check_log_and_core 11 jni; }
@test "JDK 11, G1: a log agrees with its core, fault in C2" { check_log_and_core 11 c2; }
@test "JDK 17, G1: a log agrees with its core, fault in JNI" { check_log_and_core 17 jni; }
@test "JDK 17, G1: a log agrees with its core, fault in C1" { check_log_and_core 17 c1; }
@test "JDK 21, G1: a log agrees with its core, fault in JNI" { check_log_and_core 21 jni; }
@test "JDK 21, G1: a log agrees with its core, fault in VM" { check_log_and_core 21 vm; }
@test "JDK 25, G1: a log agrees with its core, fault in JNI" { check_log_and_core 25 jni; }
@test "JDK 26, G1: a log agrees with its core, fault in JNI" { check_log_and_core 26 jni; }
@test "JDK 27, G1: a log agrees with its core, fault in JNI" { check_log_and_core 27 jni; }

@test "JDK 21, G1: a log agrees with its core, illegal instruction" { check_log_and_core 21 illegal; }

@test "JDK 26, Serial: a log agrees with its core, fault in C2" { check_log_and_core 26 c2 -XX:-UseG1GC -XX:+UseSerialGC; }
@test "JDK 27, Parallel: a log agrees with its core, fault in C2" { check_log_and_core 27 c2 -XX:-UseG1GC -XX:+UseParallelGC; }
@test "JDK 27, Shenandoah: a log agrees with its core, fault in C2" { check_log_and_core 27 c2 -XX:-UseG1GC -XX:+UseShenandoahGC; }
