#!/usr/bin/env bats
# One sample of each kind of damaged or displaced core. tests/matrix has every release.

load corpus
load twin
load damage

@test "JDK 17, G1: truncated kernel core" { dump=kernel check_truncated 17; }
@test "JDK 17, G1: JDK replaced or deleted" { check_without_jdk 17; }
@test "JDK 8, G1: filter 0x33, JDK elsewhere" { check_displaced 8; }
@test "JDK 17, G1: core by QEMU" { dump=kernel check_hosted 17 qemu; }
@test "JDK 17, G1: embedded JVM" { check_hosted 17 embed; }
@test "JDK 17, G1: 70,000 segments" { dump=kernel check_many_segments 17; }
