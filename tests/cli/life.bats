#!/usr/bin/env bats
# JVMs that have lived: a sample of tests/matrix/life.bats, and states that once misled the heap walk.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $out, $corpus and $home; $ is in class names

load corpus
load twin
load life

@test "JDK 8, G1: a random life" { check_life 8 G1 "$SEED"; }
@test "JDK 17, Shenandoah: a random life" { check_life 17 Shenandoah "$SEED"; }
@test "JDK 25, G1: a random life" { check_life 25 G1 $((SEED + 1)); }

# lasting RELEASE COLLECTIONS [JVM OPTIONS...]: all items are counted, and verify checks them.
lasting() {
	use_jdk "$1"
	make_core Lasting -XX:+UnlockExperimentalVMOptions "${@:3}" -- "$2"
	"$JCOREADDR" histo "$out/core" --format json | jq -es 'map(select(.class == "Lasting$Item").instances) == [200000]'
	"$JCOREADDR" verify "$out/core" --format json | jq -e '.findings == [] and .objects > 200000'
}

@test "G1 swaps its mark bitmaps with each cycle, and live objects stay live" {
	lasting 17 2 -XX:+UseG1GC
	lasting 17 3 -XX:+UseG1GC
	lasting 8 2 -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent
	lasting 11 4 -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent
}

@test "a TLAB without a reserve at its end is no damage" {
	lasting 25 0 -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+UseCompactObjectHeaders
	lasting 17 0 -XX:+UseSerialGC -Xint -XX:ObjectAlignmentInBytes=16
}

@test "code from an AOT cache is no damage" {
	use_jdk 25
	local jar=$BATS_TEST_TMPDIR/corpus.jar cache=$BATS_TEST_TMPDIR/corpus.aot
	"$home/bin/jar" cf "$jar" -C "$("$corpus/compile" "$home")/classes" .
	"$home/bin/java" -XX:+UseG1GC "-XX:AOTCacheOutput=$cache" -cp "$jar" -version
	lasting 25 1 -XX:+UseG1GC -XX:AOTMode=on "-XX:AOTCache=$cache" -cp "$jar"
}

@test "a heap that cannot be read is never called sound or empty" {
	use_jdk 11
	dump=kernel make_core Lasting -XX:+UnlockExperimentalVMOptions -XX:+UseZGC -Xmx256m -- 0
	run -1 "$JCOREADDR" histo "$out/core" --live
	[[ $output == *ZGC* ]]
	run -3 "$JCOREADDR" verify "$out/core"
	[[ $output == *"no object could be checked"* && $output == *"the heap could not be read"* ]]
}
