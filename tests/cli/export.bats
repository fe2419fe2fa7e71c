#!/usr/bin/env bats
# export gdb, export perf-map and --disassemble, judged by GDB, binutils, perf and JVMTI's tables.
# shellcheck disable=SC2154,SC2016  # corpus.bash sets $out and $home; $ is for jq and gdb

load corpus
load twin
load tracing

agent=$(dirname "$UNWATCHED")/libjcoreaddr-agent.so
shared=$BATS_FILE_TMPDIR/shared
core=$shared/core

setup_file() {
	use_jdk 17
	out=$shared make_core Subject -XX:+UseSerialGC -Xms96m -Xmn24m -Xbatch -XX:-MethodFlushing -- code
	"$JCOREADDR" export gdb "$core" -o "$shared/java.sym"
	javac -d "$shared" "$corpus/trace/Spin.java"
	jq -c 'select(.record == "nmethod" and .class == "LHot;")' "$shared/truth.jsonl" >"$shared/hot.jsonl"
	# The last byte that each PcDesc describes, and its chain.
	jq -r '(.start as $first | .pcs | map(select(.pc != $first)) | unique_by(.pc))[] | [.pc,
		(.frames | map(.class[1:-1] + "." + .method, "\(.file):\(.line)") | join(" "))] | @tsv' "$shared/hot.jsonl" |
		while IFS=$'\t' read -r pc chain; do printf '%#x %s\n' $((pc - 1)) "$chain"; done >"$shared/chains"
}

setup() {
	use_jdk 17
	mkdir "$out"
	cd "$out" || return
}

in_gdb() {
	need gdb
	local command options=()
	for command; do
		options+=(-ex "$command")
	done
	gdb -nx -batch -iex 'set auto-solib-add off' -c "$core" -ex "add-symbol-file $shared/java.sym" "${options[@]}" 2>&1
}

# Sets $pc and $chain to the most deeply inlined place.
choose_deepest() {
	read -r pc chain < <(awk '{ print NF, $0 }' "$shared/chains" | sort -rn | sed -n '1s/^[0-9]* //p')
}

@test "addr2line finds in the symbol file every inline chain that JVMTI reports" {
	[[ $(wc -l <"$shared/chains") -gt 50 && -z $(readelf -wilR "$shared/java.sym" 2>&1 >/dev/null) ]]
	cut -d ' ' -f 1 "$shared/chains" | addr2line -aifs -e "$shared/java.sym" |
		awk '/^0x/ { sub(/^0x0*/, ""); printf "%s0x%s", gap, $0; gap = "\n"; next } { printf " %s", $0 } END { print "" }' |
		diff - "$shared/chains"
}

@test "GDB names methods, lines and instructions, and breaks in every version" {
	choose_deepest
	read -r _ place _ <<<"$chain"
	outermost=$(awk '{ print $(NF - 1) }' <<<"$chain")
	run -0 in_gdb "info symbol $pc" "info line *$pc" "disassemble $pc" "break 'Hot.work'" 'info breakpoints'
	[[ $output == *"$outermost [C"*" in section .text"* ]]
	[[ $output == *"Line ${place#*:} of \"Hot.java\""* ]]
	[[ $output == *"Dump of assembler code for function $outermost:"*call* ]]
	"$JCOREADDR" code "$core" Hot.work --format json | jq -r .verified_entry >entries
	[[ $(wc -l <entries) == $(jq -s 'map(select(.method == "work")) | length' "$shared/hot.jsonl") ]]
	(($(wc -l <entries) > 1))
	while read -r entry; do
		grep -E "^1\.[0-9]+ +y +0x0*${entry#0x} in Hot.work at Hot.java" <<<"$output"
	done <entries
}

@test "an index gives the same files as its core" {
	"$JCOREADDR" "$core" --report -o report >/dev/null
	"$JCOREADDR" export gdb report | cmp - "$shared/java.sym"
	cmp <("$JCOREADDR" export perf-map report --unfold) <("$JCOREADDR" export perf-map "$core" --unfold)
	run -1 "$JCOREADDR" code report Hot.work --disassemble
	[[ $output == *'needs the core itself'* ]]
	run -2 "$JCOREADDR" export report
}

@test "symbols from a running JVM's sidecar let GDB stop in compiled code" {
	need gdb
	run -0 timeout 120 gdb -nx -batch -iex 'set auto-solib-add off' -ex 'handle SIGSEGV nostop noprint' \
		-ex 'handle SIGSTOP nopass' -ex run -ex "shell $JCOREADDR export gdb run.jcs -o live.sym" \
		-ex 'add-symbol-file live.sym' -ex "break 'Spin.round'" -ex 'handle SIGSTOP nostop' -ex continue \
		--args "$home/bin/java" "-agentpath:$agent=file=run.jcs,heap=off" -Xbatch -cp "$shared" Spin stop
	grep -E 'hit Breakpoint 1.*, .*Spin.round \(\) at Spin.java:' <<<"$output"
}

@test "the unfolded map tiles the code with JVMTI's chains" {
	"$JCOREADDR" export perf-map "$core" --unfold -o map
	python3 - "$shared/chains" <<-'PYTHON'
		import sys
		rows = [line.rstrip("\n").split(" ", 2) for line in open("map")]
		rows = [(int(start, 16), int(start, 16) + int(size, 16), name) for start, size, name in rows]
		assert all(a[0] < a[1] <= b[0] for a, b in zip(rows, rows[1:]))
		assert {"interpreter iadd", "stub call_stub"} <= {name for _, _, name in rows}
		for pc, *chain in map(str.split, open(sys.argv[1])):
		    assert [name for start, end, name in rows if start <= int(pc, 16) < end] == ["->".join(chain[-2::-2])]
	PYTHON
}

@test "perf reports the hot method by the map" {
	need_perf cpu-clock
	perf record -q -N -o perf.data -e cpu-clock "$home/bin/java" "-agentpath:$agent=file=run.jcs" -cp "$shared" Spin
	map=/tmp/perf-$("$JCOREADDR" info run.jcs --format json | jq .pid).map
	"$JCOREADDR" export perf-map run.jcs --unfold -o "$map"
	run perf report -i perf.data --stdio -q --sort symbol
	rm "$map"
	[[ $status == 0 && ${lines[0]} == *'Spin.round->Spin.mix'* ]]
}

@test "--disassemble finds GDB's instructions, with JVMTI's lines and call targets" {
	choose_deepest
	"$JCOREADDR" code "$core" Hot --disassemble --format json | holds_to code >code.jsonl
	read -r start end < <(jq -r 'select(.method == "work" and .tier == 4) | "\(.start) \(.instructions
		| map(select(.text == "ret"))[0].address)"' code.jsonl)
	diff <(in_gdb "disassemble $start,$end" | grep -oP '^ +\K0x\w+' | sed 's/0x0*/0x/') \
		<(jq -r --arg start "$start" --arg last "$end" 'select(.start == $start) | .instructions[].address
			| select(. < $last)' code.jsonl)

	"$JCOREADDR" lookup "$core" "$pc" --disassemble --format json | holds_to address |
		jq -e --arg chain "$chain" '.instructions | length == 13
			and (.[6].frames | map("\(.class).\(.method) \(.file):\(.line)") | join(" ")) == $chain'
	"$JCOREADDR" code "$core" Hot.work --disassemble >text
	grep -E '^    ; ~Hot.inner\(Hot.java:9\) bci [0-9]+ < Hot.middle:14 < Hot.work:18$' text
	grep -E '^    0x[0-9a-f]+  call 0x[0-9a-f]+ +; .*Vm.pauses' text
	"$JCOREADDR" lookup "$core" "$pc" --disassemble | grep '^ => 0x'
}
