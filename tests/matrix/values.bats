#!/usr/bin/env bats
# The contents of collections and exceptions, and waste, on each release and in each layout of objects.
# shellcheck disable=SC2154 # corpus.bash sets $out

load ../cli/values

check_values() {
	check_contents "$@"
	rm -r "$out"
	check_waste "$@"
}

@test "JDK 8, Parallel: collections, exceptions and waste" { check_values 8 Parallel; }
@test "JDK 11, G1: collections, exceptions and waste" { check_values 11 G1 -XX:-UseCompressedOops; }
@test "JDK 17, Shenandoah: collections, exceptions and waste" { check_values 17 Shenandoah; }
@test "JDK 21, Serial: collections, exceptions and waste" { check_values 21 Serial -XX:ObjectAlignmentInBytes=16; }
@test "JDK 25, ZGC: collections, exceptions and waste" { check_values 25 Z -XX:-ZProactive -Xmx1g; }
@test "JDK 25, G1: collections, exceptions and waste" { check_values 25 G1 -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: collections, exceptions and waste" { check_values 26 G1; }
@test "JDK 27, G1: collections, exceptions and waste" { check_values 27 G1; }

@test "AArch64: JDK 21, G1: collections and exceptions" { arm=4k timeout=600 check_contents 21 G1; }
