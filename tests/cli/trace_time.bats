#!/usr/bin/env bats
# With a core alone, a label is true of the moment of the access, or it is marked.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $corpus and $out; $ is in class names

load corpus
load twin

# One run of Rounds under QEMU: its trace, and the index of the core that ended it.
setup_file() {
	need qemu-x86_64
	use_jdk 17
	cd "$BATS_FILE_TMPDIR" || return
	home=$("$corpus/hosts/home" qemu-thin "$home")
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
		and (.reason | contains("a collection lies between") and contains("agent")))'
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
	"$JCOREADDR" annotate core.report "$out/sample" --any-hex | grep -F '~Rounds$Late.count'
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

# symbol_value NAME: the word at that symbol of libjvm, as gdb reads it from $out/core.
symbol_value() {
	gdb -nx -batch -ex "p/x *(long *)&$1" "$home/bin/java" "$out/core" 2>/dev/null | grep -oP '= \K0x\w+'
}

@test "a trace that goes on past a gcore is unknown from its next collection on" {
	need gdb
	use_jdk 17
	dump=gcore make_core Lasting -XX:+UseSerialGC -Xmn64m -- 0
	local item heap offset
	item=$("$JCOREADDR" objects "$out/core" 'Lasting$Item' --format json | jq -rs '.[0].address')
	heap=$(symbol_value _ZN8Universe14_collectedHeapE)
	# The counter is a member of the heap's C++ object, so one of these stores is to it.
	{
		printf 'access,addr\nW,%s\n' "$item"
		for ((offset = 0; offset < 256; offset += 4)); do printf 'W,%#x\n' $((heap + offset)); done
		echo "W,$item"
	} >"$out/trace"
	run -3 --separate-stderr "$JCOREADDR" annotate "$out/core" "$out/trace" --format json
	jq -es '[first, last] | map(.data | [.status, .class]) == [["exact", "Lasting$Item"], ["unknown", null]]' <<<"$output"
}

@test "a stack is approximate if an earlier thread may have had it, but never the main thread's" {
	use_jdk 17
	crash=yes make_core Crash -XX:+UseSerialGC -- jni
	sed -En 's/.*JavaThread "(main|Finalizer)".*stack\(0x\w+,(0x\w+)\).*/\1 \2/p' "$out/hs_err.log" | sort -u |
		while read -r _ end; do printf '%#x\n' $((end - 8192)); done >"$out/sample"
	"$JCOREADDR" annotate "$out/core" "$out/sample" --format json |
		jq -es 'map(.data | [.thread, .status]) | sort == [["Finalizer", "approximate"], ["main", "exact"]]'
}
