#!/usr/bin/env bats
# Cores of AArch64, which a real arm64 kernel writes under QEMU. Each takes about a minute.
# shellcheck disable=SC2154,SC2034 # corpus.bash sets $out and reads $arm

load ../cli/stacks
load ../cli/heap

arm=4k

# Subject's big array gets a page of its own in a heap of this size.
z_heap=-Xmx768m

@test "AArch64: JDK 17, Serial" { check_subject 17 Serial; }
@test "AArch64: JDK 17, Parallel" { check_subject 17 Parallel; }
@test "AArch64: JDK 17, G1: all code" { check_subject_and_code 17 G1; }
@test "AArch64: JDK 17, Epsilon" { check_subject 17 Epsilon; }
@test "AArch64: JDK 17, Shenandoah" { check_subject 17 Shenandoah; }
@test "AArch64: JDK 17, ZGC" { check_subject 17 Z "$z_heap"; }
@test "AArch64: JDK 21, Serial" { check_subject 21 Serial; }
@test "AArch64: JDK 21, Parallel" { check_subject 21 Parallel; }
@test "AArch64: JDK 21, G1: all code" { check_subject_and_code 21 G1; }
@test "AArch64: JDK 21, Epsilon" { check_subject 21 Epsilon; }
@test "AArch64: JDK 21, Shenandoah" { check_subject 21 Shenandoah; }
@test "AArch64: JDK 21, ZGC" { check_subject 21 Z "$z_heap"; }
@test "AArch64: JDK 21, generational ZGC" { check_subject 21 Z "$z_heap" -XX:+ZGenerational; }
@test "AArch64: JDK 25, Serial" { check_subject 25 Serial; }
@test "AArch64: JDK 25, Parallel" { check_subject 25 Parallel; }
@test "AArch64: JDK 25, G1: all code" { check_subject_and_code 25 G1; }
@test "AArch64: JDK 25, Epsilon" { check_subject 25 Epsilon; }
@test "AArch64: JDK 25, Shenandoah" { check_subject 25 Shenandoah; }
@test "AArch64: JDK 25, generational ZGC" { check_subject 25 Z "$z_heap"; }

@test "AArch64: JDK 21, Parallel: pages of 16 KiB" { arm=16k check_subject 21 Parallel; }
@test "AArch64: JDK 17, Serial: pages of 64 KiB" { arm=64k check_subject 17 Serial; }
@test "AArch64: JDK 25, G1: stacks and locks, pages of 64 KiB" {
	arm=64k check_stacks 25 G1
	jq -es 'all(.[].frames[]; .missing_callers == null)' "$out/threads.jsonl"
	readelf -lW "$out/core" | awk '$1 == "LOAD" && $NF != "0x10000" { exit 1 }'
}

@test "AArch64: JDK 17, Shenandoah: stacks and locks" { check_stacks 17 Shenandoah; }
@test "AArch64: JDK 17, ZGC: stacks and locks" { check_stacks 17 Z; }
@test "AArch64: JDK 21, G1: stacks and locks" { check_stacks 21 G1; }
@test "AArch64: JDK 21, generational ZGC: stacks and locks" { check_stacks 21 Z -XX:+ZGenerational; }
@test "AArch64: JDK 21, Serial: stacks and locks, signed" { check_signed_stacks 21 Serial; }
@test "AArch64: JDK 17, G1: stacks and locks, core by QEMU" { arm=user check_stacks 17 G1; }

@test "AArch64: JDK 17, G1: running threads" { check_climbers 17 G1; }
@test "AArch64: JDK 17, Shenandoah: running threads" { check_climbers 17 Shenandoah; }
@test "AArch64: JDK 21, G1: running threads" { check_climbers 21 G1; }
@test "AArch64: JDK 25, G1: running threads" { check_climbers 25 G1; }
@test "AArch64: JDK 25, generational ZGC: running threads, signed" {
	QEMU_OPTIONS=$signing_cpu check_climbers 25 Z -XX:UseBranchProtection=pac-ret
}

@test "AArch64: JDK 17, G1: heap dump and roots" { check_heap 17 G1; }
@test "AArch64: JDK 17, ZGC: heap dump and roots" { check_heap 17 Z; }
@test "AArch64: JDK 21, Shenandoah: heap dump and roots" { check_heap 21 Shenandoah; }
@test "AArch64: JDK 25, Parallel: heap dump and roots" { check_heap 25 Parallel; }
@test "AArch64: JDK 21, Serial: roots in saved registers" { check_saved_registers 21; }

@test "AArch64: JDK 21, generational ZGC: heap dump and roots" {
	check_heap 21 Z -XX:+ZGenerational -XX:ZFragmentationLimit=0
}
@test "AArch64: JDK 25, generational ZGC: heap dump and roots" { check_heap 25 Z -XX:ZFragmentationLimit=0; }

@test "AArch64: JDK 21, G1: young collections" { check_busy 21 G1 ygc; }
@test "AArch64: JDK 25, generational ZGC: full collections" { check_busy 25 Z gcloop -XX:ZFragmentationLimit=0; }

@test "AArch64: JDK 17, G1: stacks of an older release are marked as untested" {
	use_jdk 17
	arm=user make_core "$corpus/threads/OlderRelease.java" -XX:+UseG1GC
	read_threads
	jq -es 'map(select(.id)) | length > 3 and all(.untested)' "$out/threads.jsonl"
	run -0 "$JCOREADDR" threads "$out/core"
	[[ $output == *'Java frames of JDK 16 on aarch64 is untested'* && $output == *'untested on this CPU'* ]]
}

@test "AArch64: JDK 21, G1: random damage" {
	use_jdk 21
	make_core Stacks -XX:+UseG1GC -Djdk.virtualThreadScheduler.parallelism=2
	cd "$out"
	mv core input
	make -s -C "$TOP_BUILDDIR" tests/fuzz/core
	"$TOP_BUILDDIR/tests/fuzz/core" "$SEED" 200 >/dev/null 2>stderr
	[[ $(grep -c '^seed ' stderr) == 200 ]]
}
