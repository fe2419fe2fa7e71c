#!/usr/bin/env bats
# `memory` under other releases, collectors, C libraries and writers of cores; and each kind of leak.
# shellcheck disable=SC2154 # corpus.bash and bats set $corpus, $out and $stderr

load ../cli/memory

@test "JDK 8, G1: native memory" { check_memory 8 G1; }
@test "JDK 8, Serial: native memory" { check_memory 8 Serial -Xmx1g; }
@test "JDK 8, Parallel: native memory" { check_memory 8 Parallel -Xmx1g; }
@test "JDK 8, CMS: native memory" { check_memory 8 ConcMarkSweep -Xmx1g; }
@test "JDK 11, CMS: native memory" { check_memory 11 ConcMarkSweep -Xmx1g; }
@test "JDK 11, Parallel: native memory" { check_memory 11 Parallel -Xmx1g; }
@test "JDK 17, Shenandoah: native memory" { check_memory 17 Shenandoah; }
@test "JDK 21, ZGC: native memory" { check_memory 21 Z -XX:-ZProactive -XX:NativeMemoryTracking=detail; }
@test "JDK 25, ZGC: native memory" { check_memory 25 Z -XX:-ZProactive; }
@test "JDK 25, Parallel: native memory" { check_memory 25 Parallel -Xmx1g -XX:+UseCompactObjectHeaders; }
@test "JDK 27, G1: native memory" { check_memory 27 G1 -Xmx1g -XX:-UseCompressedOops; }
@test "JDK 21, G1: native memory on AArch64" { arm=64k check_memory 21 G1; }
@test "JDK 17, G1: native memory in a core of gcore" { dump=gcore arenas=2 check_memory 17 G1; }

@test "JDK 17, G1: native memory once brk has failed" {
	arenas=1 check_memory 17 G1 -Dblock.break=true -- unsafe 20
}

# check_stripped RELEASE: runs a copy of the JDK whose libjvm has no symbols.
check_stripped() {
	need strip
	use_jdk "$1"
	local libjvm
	export JDK_COPY=$out/jdk
	mkdir -p "$out"
	cp -al "$home/." "$JDK_COPY" 2>/dev/null || cp -a "$home/." "$JDK_COPY"
	libjvm=$(find "$JDK_COPY" -path '*/server/libjvm.so' -type f)
	strip -o "$out/stripped" "$libjvm"
	mv "$out/stripped" "$libjvm"
	home=$("$corpus/hosts/home" copy "$home")
	make_native G1 -XX:NativeMemoryTracking=summary
	grep -qF "$libjvm" "$out/core"
	holds_to_truth "$out"
}

@test "JDK 8, G1: native memory tracking without symbols" { check_stripped 8; }
@test "JDK 11, G1: native memory tracking without symbols" { check_stripped 11; }
@test "JDK 25, G1: native memory tracking without symbols" { check_stripped 25; }

# first_lines LEAK MIB: sets $output to the summary of a JVM with that leak.
first_lines() {
	use_jdk 17
	make_native Serial -- "$@"
	holds_to_truth "$out"
	output=$("$JCOREADDR" memory "$out/core" | sed -n '1,3p')
}

@test "JDK 17, Serial: a leak of direct buffers" {
	first_lines direct 80
	[[ $output =~ ^[0-9.]+" MiB is direct_buffers, in 128"[0-9]" buffers" ]]
	run -1 "$JCOREADDR" memory "$out/core" --nmt
	[[ $output == *-XX:NativeMemoryTracking* ]]
}

@test "JDK 17, Serial: a leak of Inflaters" {
	first_lines inflater 80
	[[ $output =~ ^[0-9.]+" MiB is malloc_used".*"The heap has 1198"[0-9]" java.util.zip.Inflater" ]]
}

@test "JDK 17, Serial: a leak of threads" {
	first_lines threads 200
	[[ $output =~ ^[0-9.]+" MiB is thread_stacks, in 2"[0-9][0-9]" threads" ]]
}

@test "JDK 17, G1: a register of a crash names its buffer" {
	use_jdk 17
	crash=yes make_native G1 -Dcrash=true
	run -0 "$JCOREADDR" crash "$out/core"
	[[ $output == *"direct buffer of java.nio.DirectByteBuffer @0x"*"+24 in the 1000 bytes at"* ]]
}

@test "JDK 17, G1: musl's allocator is not read" {
	need musl-gcc
	use_jdk 17
	home=$("$corpus/hosts/home" musl "$home")
	make_core Demo
	run -3 --separate-stderr "$JCOREADDR" memory "$out/core" --format json
	[[ $stderr == *"the allocator of musl is not read"* ]]
	jq -es '.[] | select(.category == "malloc_used") | .used == null and .status == "unknown"' <<<"$output"
}
