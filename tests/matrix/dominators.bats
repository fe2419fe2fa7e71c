#!/usr/bin/env bats
# Retained sizes and the rules of liveness, under each collector and against VisualVM.
# shellcheck disable=SC2154  # corpus.bash sets $corpus and $out

load ../cli/dominators

@test "JDK 8, Parallel: unloaded classes, in a dump too" {
	check_unloading 8 Parallel
	check_unloading_dump
}

@test "JDK 11, G1: unloaded classes, in a dump too" {
	check_unloading 11 G1
	check_unloading_dump
}

@test "JDK 21, Serial: unloaded classes, in a dump too" {
	check_unloading 21 Serial
	check_unloading_dump
}

@test "JDK 25, G1: unloaded classes, in a dump too" {
	check_unloading 25 G1
	check_unloading_dump
}

@test "JDK 27, G1: unloaded classes, in a dump too" {
	check_unloading 27 G1
	check_unloading_dump
}

@test "JDK 8, G1: unloaded classes" { check_unloading 8 G1; }
@test "JDK 9, Serial: unloaded classes" { check_unloading 9 Serial; }
@test "JDK 10, Serial: unloaded classes" { check_unloading 10 Serial; }
@test "JDK 21, Shenandoah: unloaded classes" { check_unloading 21 Shenandoah; }
@test "JDK 25, ZGC: unloaded classes" { check_unloading 25 Z; }
@test "JDK 26, Parallel: unloaded classes" { check_unloading 26 Parallel; }
@test "JDK 17, Serial: no unloading of classes" { check_unloading 17 Serial -Xnoclassgc; }

@test "JDK 8, Parallel: retained sizes" { parents=60 check_retention 8 Parallel; }
@test "JDK 21, Shenandoah: retained sizes, wide pointers" { parents=30 check_retention 21 Shenandoah -XX:-UseCompressedOops; }
@test "JDK 25, ZGC: retained sizes" { parents=30 check_retention 25 Z; }
@test "JDK 25, G1: retained sizes, compact headers" { parents=30 check_retention 25 G1 -XX:+UseCompactObjectHeaders; }

@test "JDK 17, Serial: retained sizes as in VisualVM" { check_in_visualvm 17 Serial; }

@test "AArch64: JDK 21, G1: unloaded classes" { arm=4k check_unloading 21 G1; }

# So many objects await their visit that the search for live ones sweeps the heap.
@test "random references lead to every node of a large heap" {
	use_jdk 17
	make_core "$corpus/bench/Tangle.java" -XX:+UseSerialGC -Xmn48m -- 500000
	cd "$out"
	check_totals
	jq -es 'map(select(.class | test("^Tangle.(Node|Wide)$")).instances) | add == 500000' live
}

@test "JDK 8, Serial: a variable of libjvm that points into a list" { check_decoy 8 CMSWaitDuration; }
