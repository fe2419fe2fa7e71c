#!/usr/bin/env bats
# Heap dumps, roots and chains under every collector; in collections; and over 4 GB.
# shellcheck disable=SC2154,SC2016  # corpus.bash sets $corpus and $out; $ is in class names

load ../cli/heap

@test "JDK 8, Serial: heap dump and roots" { check_heap 8 Serial; }
@test "JDK 8, G1: heap dump and roots" { check_heap 8 G1; }
@test "JDK 8, CMS: heap dump and roots" { check_heap 8 ConcMarkSweep; }
@test "JDK 9, G1: heap dump and roots" { check_heap 9 G1; }
@test "JDK 10, G1: heap dump and roots" { check_heap 10 G1; }
@test "JDK 11, Parallel: heap dump and roots" { check_heap 11 Parallel; }
@test "JDK 11, G1: heap dump and roots" { check_heap 11 G1; }
@test "JDK 11, Epsilon: heap dump and roots" { newest=1 check_heap 11 Epsilon; }
@test "JDK 17, G1: heap dump and roots" { check_heap 17 G1; }
@test "JDK 17, Shenandoah: heap dump and roots" { check_heap 17 Shenandoah; }
@test "JDK 17, ZGC: heap dump and roots" { check_heap 17 Z; }
@test "JDK 20, G1: heap dump and roots" { check_heap 20 G1; }
@test "JDK 21, Serial: heap dump and roots" { check_heap 21 Serial; }
@test "JDK 21, Shenandoah: heap dump and roots" { check_heap 21 Shenandoah; }
@test "JDK 21, ZGC: heap dump and roots" { check_heap 21 Z; }
@test "JDK 22, G1: heap dump and roots" { check_heap 22 G1; }
@test "JDK 23, G1: heap dump and roots" { check_heap 23 G1; }
@test "JDK 24, G1: heap dump and roots" { check_heap 24 G1; }
@test "JDK 25, Parallel: heap dump and roots" { check_heap 25 Parallel; }
@test "JDK 25, G1: heap dump and roots" { check_heap 25 G1; }
@test "JDK 25, Shenandoah: heap dump and roots" { check_heap 25 Shenandoah; }
@test "JDK 26, Parallel: heap dump and roots" { check_heap 26 Parallel; }
@test "JDK 26, G1: heap dump and roots" { check_heap 26 G1; }
@test "JDK 26, Shenandoah: heap dump and roots" { check_heap 26 Shenandoah; }
@test "JDK 27, Parallel: heap dump and roots" { check_heap 27 Parallel; }
@test "JDK 27, G1: heap dump and roots" { check_heap 27 G1; }
@test "JDK 27, Shenandoah: heap dump and roots" { check_heap 27 Shenandoah; }
@test "JDK 21, generational ZGC: heap dump and roots" { check_heap 21 Z -XX:+ZGenerational; }
@test "JDK 25, Serial: heap dump and roots, compact headers" { check_heap 25 Serial -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: heap dump and roots, compact headers" { check_heap 26 Serial -XX:+UseCompactObjectHeaders; }
@test "JDK 27, Serial: heap dump and roots, full headers" { check_heap 27 Serial -XX:-UseCompactObjectHeaders; }
@test "JDK 17, Parallel: heap dump and roots, wide pointers" { check_heap 17 Parallel -XX:-UseCompressedOops; }
@test "JDK 21, Serial: roots in saved registers" { check_saved_registers 21; }

@test "JDK 11, Parallel: kept by the VM alone" { check_keepers 11 Parallel; }
@test "JDK 17, G1: kept by the VM alone" { check_keepers 17 G1; }
@test "JDK 21, G1: kept by the VM alone" { check_keepers 21 G1; }
@test "JDK 24, G1: kept by the VM alone" { check_keepers 24 G1; }

# Each Marker but every fourth refers to the one before it. In a collection a reference may be lost,
# with exit status 3, but is never wrong.
check_markers() {
	local status=0
	"$JCOREADDR" export hprof "$out/core" -o "$out/dump.hprof" || status=$?
	read_dump "$out/dump.hprof" 'Busy$Marker' >"$out/read"
	rm -r "$out"/dump.hprof*
	awk -v status="$status" '$2 ~ /previous$/ { linked += $3 != 0; wrong += $3 != 0 && $3 != "Busy$Marker" }
		END { print linked; exit wrong || (status != 3 && (status || linked != 9258)) }' "$out/read"
}

@test "JDK 17, G1: heap dump in collections" { TRIES=4 also=check_markers check_busy 17 G1 ygc; }
@test "JDK 21, Parallel: heap dump in collections" { TRIES=4 also=check_markers check_busy 21 Parallel gcloop; }
@test "JDK 25, ZGC: heap dump in collections" { TRIES=4 also=check_markers check_busy 25 Z gcloop; }
@test "JDK 26, ZGC: heap dump in collections" { TRIES=4 also=check_markers check_busy 26 Z gcloop; }
@test "JDK 27, ZGC: heap dump in collections" { TRIES=4 also=check_markers check_busy 27 Z gcloop; }
@test "JDK 21, Shenandoah: heap dump in collections" { TRIES=4 also=check_markers check_busy 21 Shenandoah gcloop; }

@test "JDK 17, Serial: heap dump over 4 GB" {
	use_jdk 17
	out=$(mktemp -d -p /var/tmp)
	make_core "$corpus/hprof/Huge.java" -XX:+UseSerialGC -Xmx5g -Xmn64m
	run -0 "$JCOREADDR" export hprof "$out/core" -o "$out/dump.hprof"
	[[ $output == *'1 arrays are cut'* ]]
	(($(stat -c %s "$out/dump.hprof") > 1 << 32))
	read_dump "$out/dump.hprof" Huge >"$out/read"
	has_lines "$out/read" <<-'LINES'
		field Huge.tooLong 536870909 ending in 0
		field Huge.after 10000000 ending in 77
	LINES
}
