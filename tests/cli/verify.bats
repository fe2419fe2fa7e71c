#!/usr/bin/env bats
# verify: silent on healthy cores, and exact about an overrun planted through JNI.
# busy.bats holds it to silence on cores from the middle of a collection.
# shellcheck disable=SC2154 # corpus.bash sets $out and $corpus

load corpus
load twin

# verify_json STATUS: leaves the result in $out/verify.json.
verify_json() {
	local status=0
	"$JCOREADDR" verify --format json "$out/core" >"$out/verify.json" || status=$?
	cat "$out/verify.json"
	((status == $1))
	jq -c . "$out/verify.json" | holds_to verify >/dev/null
}

# result_is JQ_CONDITION: $at holds the addresses that the live JVM gave, by label.
result_is() {
	jq -e --slurpfile truth "$out/truth.jsonl" \
		"(\$truth | map(select(.label) | {(.[\"label\"]): .address}) | add) as \$at | $1" \
		"$out/verify.json"
}

require_clean_verify() {
	verify_json 0
	result_is '.findings == [] and .objects > 1000 and .references > 1000 and .blobs > 100'
}

# core_of RELEASE COLLECTOR PROGRAM [OPTIONS...]
core_of() {
	use_jdk "$1"
	# gcore would write out the terabytes that ZGC reserves.
	[[ $2 != Z ]] || export dump=kernel
	make_core "$3" -XX:+UnlockExperimentalVMOptions "-XX:+Use$2GC" "${@:4}"
}

healthy() {
	core_of "$1" "$2" Javac "${@:3}" -- "$(realpath "$corpus/java")"
	require_clean_verify
}

# overrun RELEASE COLLECTOR PART FILL PROBLEM [OPTIONS...]: the first finding is the victim.
overrun() {
	core_of "$1" "$2" Overrun "${@:6}" -- "$3" "$4"
	verify_json 3
	result_is ".findings[0] | .problem == \"$5\" and .damaged.address == \$at.victim and
		.before.address == \$at.buffer and .before.class == \"byte[]\""
}

@test "healthy: JDK 8, Parallel" { healthy 8 Parallel; }
@test "healthy: JDK 8, CMS" { healthy 8 ConcMarkSweep; }
@test "healthy: JDK 11, G1" { healthy 11 G1; }
@test "healthy: JDK 17, Shenandoah" { healthy 17 Shenandoah; }
@test "healthy: JDK 21, Serial" { healthy 21 Serial; }
@test "healthy: JDK 25, ZGC" { healthy 25 Z; }
@test "healthy: JDK 25, G1, compact headers" { healthy 25 G1 -XX:+UseCompactObjectHeaders; }

@test "zeros over a mark word" { overrun 8 Parallel mark zeros mark; }
@test "text over a mark word" { overrun 21 G1 mark text mark; }
@test "zeros over a class pointer" { overrun 17 Serial class zeros class; }
@test "text over a class pointer" { overrun 11 G1 class text class; }
@test "text over a compact header" { overrun 25 G1 mark text class -XX:+UseCompactObjectHeaders; }
@test "text over an array's length" { overrun 21 Parallel length text size; }
@test "zeros over a whole object" { overrun 25 Serial all zeros class; }
@test "a running thread hides no overrun" { overrun 21 Parallel class text class -Dspin=true -Xmn40m -Xms96m; }

@test "an unrelated loss hides no overrun" {
	core_of 17 G1 Overrun -- class text
	truncate -s -100 "$out/core"
	run -3 "$JCOREADDR" verify "$out/core"
	[[ $output == *"damage found in 1 place;"* ]]
}

@test "the file of the JVM's counters is not needed where the core omits them" {
	filter=0x33 core_of 8 G1 Overrun -XX:+UsePerfData -- class text
	local pid
	run -3 --separate-stderr "$JCOREADDR" info "$out/core"
	pid=$(grep -oP 'pid \K\d+' <<<"$output")
	rm -f "/tmp/hsperfdata_$(id -un)/$pid"
	run -3 "$JCOREADDR" verify "$out/core"
	[[ $output == *"damage found in 1 place;"* && $output != *hsperfdata* ]]
}

@test "zeros over an array's length leave its elements unparsed" {
	core_of 21 G1 Overrun -- length zeros
	verify_json 3
	# shellcheck disable=SC2016 # jq's variable
	result_is '.findings[0].before | .address == $at.victim and .class == "java.lang.Object[]"'
}

@test "text over an element" {
	overrun 17 G1 element text reference -XX:-UseCompressedOops
	# shellcheck disable=SC2016 # jq's variable
	result_is '.findings | length == 1 and .[0].address == $at.hit and
		.[0].target == "0x4141414141414141"'
}

@test "text over a field, in text and CSV" {
	overrun 21 G1 field text reference
	run -3 "$JCOREADDR" verify "$out/core"
	[[ ${lines[1]} == "  before   0x"*"  byte[], 80 bytes" ]]
	[[ $output == *"Victim.field"*"41 41 41 41  |AAAA|"*"damage found in 1 place;"* ]]
	run -3 "$JCOREADDR" verify --format csv "$out/core"
	[[ $output == *"findings.0.before.class,byte[]"* ]]
}

@test "a healthy core gets one line; its index is refused; cut, it is missing and not corrupt" {
	core_of 21 G1 Demo
	run -0 "$JCOREADDR" verify "$out/core"
	[[ ${#lines[@]} == 1 && $output == "no damage found;"* ]]
	"$JCOREADDR" "$out/core" --report -o "$out/report"
	run -1 "$JCOREADDR" verify "$out/report"
	[[ $output == *"needs the core"* ]]
	truncate -s -2M "$out/core"
	run "$JCOREADDR" verify "$out/core"
	[[ $status == [13] && $output != *"damage found in"* ]]
}

@test "an array class that claims one byte for each reference does not hang the heap's check" {
	core_of 8 Serial Demo -XX:-UseCompressedClassPointers
	local array klass helper
	peek() { gdb -nx -batch -readnever -c "$out/core" -ex "output/u *($1 *) $2" 2>/dev/null | tail -n 1; }
	array=$("$JCOREADDR" objects "$out/core" 'java.lang.Object[]' --format json | jq -rs '.[0].address')
	klass=$(peek long $((array + 8)))
	# The lowest byte of the layout helper is the logarithm of an element's size.
	"$JCOREADDR" lookup "$out/core" "$(printf %x $((klass + 8)))" --format json | jq -e '.field == "_layout_helper"'
	helper=$(peek int $((klass + 8)))
	write_u32 "$out/core" $((klass + 8)) $((helper & 0xffffff00))
	run -3 in_cpu_seconds 20 "$JCOREADDR" histo "$out/core"
	[[ $output == *"could not be parsed"* ]]
}
