#!/usr/bin/env bats
# Damaged and displaced cores of every long-term release.

load ../cli/corpus
load ../cli/damage

@test "JDK 8, G1: truncated kernel core" { dump=kernel check_truncated 8; }
@test "JDK 11, G1: truncated kernel core" { dump=kernel check_truncated 11; }
@test "JDK 17, G1: truncated kernel core" { dump=kernel check_truncated 17; }
@test "JDK 21, G1: truncated kernel core" { dump=kernel check_truncated 21; }
@test "JDK 25, G1: truncated kernel core" { dump=kernel check_truncated 25; }
@test "JDK 26, G1: truncated kernel core" { dump=kernel check_truncated 26; }
@test "JDK 27, G1: truncated kernel core" { dump=kernel check_truncated 27; }

@test "JDK 8, G1: truncated gcore" { dump=gcore check_truncated 8; }
@test "JDK 11, G1: truncated gcore" { dump=gcore check_truncated 11; }
@test "JDK 17, G1: truncated gcore" { dump=gcore check_truncated 17; }
@test "JDK 21, G1: truncated gcore" { dump=gcore check_truncated 21; }
@test "JDK 25, G1: truncated gcore" { dump=gcore check_truncated 25; }
@test "JDK 26, G1: truncated gcore" { dump=gcore check_truncated 26; }
@test "JDK 27, G1: truncated gcore" { dump=gcore check_truncated 27; }

@test "JDK 8, G1: JDK replaced or deleted" { check_without_jdk 8; }
@test "JDK 11, G1: JDK replaced or deleted" { check_without_jdk 11; }
@test "JDK 17, G1: JDK replaced or deleted" { check_without_jdk 17; }
@test "JDK 21, G1: JDK replaced or deleted" { check_without_jdk 21; }
@test "JDK 25, G1: JDK replaced or deleted" { check_without_jdk 25; }
@test "JDK 26, G1: JDK replaced or deleted" { check_without_jdk 26; }
@test "JDK 27, G1: JDK replaced or deleted" { check_without_jdk 27; }

@test "JDK 8, G1: filter 0x33, JDK elsewhere" { check_displaced 8; }
@test "JDK 11, G1: filter 0x33, JDK elsewhere" { check_displaced 11; }
@test "JDK 17, G1: filter 0x33, JDK elsewhere" { check_displaced 17; }
@test "JDK 21, G1: filter 0x33, JDK elsewhere" { check_displaced 21; }
@test "JDK 25, G1: filter 0x33, JDK elsewhere" { check_displaced 25; }
@test "JDK 26, G1: filter 0x33, JDK elsewhere" { check_displaced 26; }
@test "JDK 27, G1: filter 0x33, JDK elsewhere" { check_displaced 27; }

@test "JDK 8, G1: another CDS archive" { check_other_archive 8; }
@test "JDK 11, G1: another CDS archive" { check_other_archive 11; }
@test "JDK 17, G1: another CDS archive" { check_other_archive 17; }
@test "JDK 21, G1: another CDS archive" { check_other_archive 21; }
@test "JDK 25, G1: another CDS archive" { check_other_archive 25; }
@test "JDK 26, G1: another CDS archive" { check_other_archive 26; }
@test "JDK 27, G1: another CDS archive" { check_other_archive 27; }

@test "JDK 8, G1: libjvm from debuginfod" { check_debuginfod 8; }

@test "JDK 8, G1: core by valgrind" { dump=kernel check_hosted 8 valgrind; }
@test "JDK 11, G1: core by valgrind" { dump=kernel check_hosted 11 valgrind; }
@test "JDK 17, G1: core by valgrind" { dump=kernel check_hosted 17 valgrind; }
@test "JDK 21, G1: core by valgrind" { dump=kernel check_hosted 21 valgrind; }
@test "JDK 25, G1: core by valgrind" { dump=kernel check_hosted 25 valgrind; }
@test "JDK 26, G1: core by valgrind" { dump=kernel check_hosted 26 valgrind; }
@test "JDK 27, G1: core by valgrind" { dump=kernel check_hosted 27 valgrind; }

@test "JDK 8, G1: core by QEMU" { dump=kernel check_hosted 8 qemu; }
@test "JDK 11, G1: core by QEMU" { dump=kernel check_hosted 11 qemu; }
@test "JDK 17, G1: core by QEMU" { dump=kernel check_hosted 17 qemu; }
@test "JDK 21, G1: core by QEMU" { dump=kernel check_hosted 21 qemu; }
@test "JDK 25, G1: core by QEMU" { dump=kernel check_hosted 25 qemu; }
@test "JDK 26, G1: core by QEMU" { dump=kernel check_hosted 26 qemu; }
@test "JDK 27, G1: core by QEMU" { dump=kernel check_hosted 27 qemu; }

@test "JDK 8, G1: gcore of QEMU" { dump=gcore check_hosted 8 qemu; }
@test "JDK 11, G1: gcore of QEMU" { dump=gcore check_hosted 11 qemu; }
@test "JDK 17, G1: gcore of QEMU" { dump=gcore check_hosted 17 qemu; }
@test "JDK 21, G1: gcore of QEMU" { dump=gcore check_hosted 21 qemu; }
@test "JDK 25, G1: gcore of QEMU" { dump=gcore check_hosted 25 qemu; }
@test "JDK 26, G1: gcore of QEMU" { dump=gcore check_hosted 26 qemu; }
@test "JDK 27, G1: gcore of QEMU" { dump=gcore check_hosted 27 qemu; }

@test "JDK 8, G1: embedded JVM" { check_hosted 8 embed; }
@test "JDK 11, G1: embedded JVM" { check_hosted 11 embed; }
@test "JDK 17, G1: embedded JVM" { check_hosted 17 embed; }
@test "JDK 21, G1: embedded JVM" { check_hosted 21 embed; }
@test "JDK 25, G1: embedded JVM" { check_hosted 25 embed; }

@test "JDK 8, G1: 70,000 segments" { dump=kernel check_many_segments 8; }
@test "JDK 11, G1: 70,000 segments" { dump=kernel check_many_segments 11; }
@test "JDK 17, G1: 70,000 segments" { dump=kernel check_many_segments 17; }
@test "JDK 21, G1: 70,000 segments" { dump=kernel check_many_segments 21; }
@test "JDK 25, G1: 70,000 segments" { dump=kernel check_many_segments 25; }
@test "JDK 26, G1: 70,000 segments" { dump=kernel check_many_segments 26; }
@test "JDK 27, G1: 70,000 segments" { dump=kernel check_many_segments 27; }
