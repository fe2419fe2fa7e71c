#!/usr/bin/env bats
# With a core alone, a label is true of the moment of the access, or it is marked.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $corpus and $out; $ is in class names

bats_require_minimum_version 1.5.0
load corpus

# One run of Rounds under QEMU: its trace, and the index of the core that ended it.
setup_file() {
	need qemu-x86_64
	use_jdk 17
	cd "$BATS_FILE_TMPDIR" || return
	home=$("$corpus/hosts/home" qemu-trace "$home")
	out=$PWD dump=kernel make_core "$corpus/trace/Rounds.java" -XX:+UseSerialGC -Xint -Xmn8m -Xmx32m
	"$JCOREADDR" core --report >/dev/null
	rm core
	field=$(jq -r .address truth.jsonl)
	export field
}

teardown_file() {
	rm -f "$BATS_FILE_TMPDIR/trace"
}

setup() {
	set -o pipefail
	mkdir "$out"
	cd "$BATS_FILE_TMPDIR" || return
}

# writes_in METHOD [TRACE [OPTIONS...]]: the answers for its writes to the heap, as one array.
writes_in() {
	{ "$JCOREADDR" annotate -q core.report "${2:-trace}" --method "Rounds.$1" --kind object,heap \
		--format json "${@:3}" || (($? == 3)); } | holds_to annotate | jq -s 'map(select(.access == "W").data)'
}

@test "accesses before the last collection are unknown, and those after it exact" {
	# As of the core, the places of the Early objects hold Late ones.
	writes_in writeEarly trace --epoch 0 | jq -e 'map(select(.class == "Rounds$Late")) | length >= 50 * 7'
	writes_in writeEarly | jq -e 'length == 2 * 50 * 7 and all(.status == "unknown" and .class == null
		and (.reason | contains("later collection") and contains("agent")))'
	writes_in writeLate | jq -e 'length == 50 * 7 and all(.status == "exact" and .class == "Rounds$Late" and .field == "count")'
}

@test "a pipe and any number of jobs give the same answers" {
	run -3 --separate-stderr "$JCOREADDR" profile core.report trace --by field --jobs 1
	[[ $stderr == *agent* ]]
	{ "$JCOREADDR" profile core.report --by field --jobs 3 < <(cat trace) || (($? == 3)); } | diff - <(echo "$output")
}

@test "a trace that ends before the last collection gives no exact object" {
	local last
	# The second round has just written to its last object.
	last=$(grep -n ",W,8,$field," trace | sed -n 14p | cut -d : -f 1)
	head -n "$last" trace >"$out/start"
	writes_in writeEarly "$out/start" | jq -e 'length > 0 and all(.status != "exact")'
}

@test "a sample of a trace cannot tell, and is approximate unless the user names the epoch" {
	printf 'access,addr\nW,%s\n' "$field" >"$out/sample"
	"$JCOREADDR" annotate core.report "$out/sample" --format json | jq -e '.data.status == "approximate"'
	"$JCOREADDR" profile core.report "$out/sample" | grep -F '~Rounds$Late.count'
	"$JCOREADDR" annotate core.report "$out/sample" --format json --epoch 0 | jq -e '.data.status == "exact"'
}

@test "a row that a filter chose by an approximate answer is approximate" {
	# The method of an interpreted access is inferred from the bytecodes that were read before it.
	{ "$JCOREADDR" profile core.report trace --by field --method Rounds.writeLate || (($? == 3)); } |
		grep -E ' 350 +~Rounds\$Late.count$'
	{ "$JCOREADDR" profile core.report trace --by field --class 'Rounds$Late' || (($? == 3)); } |
		grep -E ' Rounds\$Late.count$'
}

@test "the trace of another run is refused by the ids of its threads" {
	awk -F , -v OFS=, 'NR > 1 { $5 += 5000 } NR < 200000' trace >"$out/other"
	run -1 --separate-stderr "$JCOREADDR" profile core.report "$out/other" --by kind
	[[ -z $output && $stderr == *"another run"* ]]
}
