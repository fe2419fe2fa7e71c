#!/usr/bin/env bats
# The exports and the disassembly of an AArch64 core, judged by JVMTI's tables, GDB, binutils and VisualVM.
# shellcheck disable=SC2154,SC2034,SC2016 # corpus.bash sets $out and reads $arm; jq has variables too

load ../cli/heap

arm=4k
shared=$BATS_FILE_TMPDIR/shared

setup_file() {
	use_jdk 21
	out=$shared make_core Subject -XX:+UseSerialGC -Xms96m -Xmn24m -Xbatch -XX:-MethodFlushing -- code
	cd "$shared" || return
	"$JCOREADDR" export gdb core -o java.sym
	# The last byte that each PcDesc describes, and its chain.
	jq -r 'select(.record == "nmethod" and .class == "LHot;") | (.start as $first | .pcs | map(select(.pc != $first))
		| unique_by(.pc))[] | [.pc, (.frames | map(.class[1:-1] + "." + .method, "\(.file):\(.line)") | join(" "))] | @tsv' truth.jsonl |
		while IFS=$'\t' read -r pc chain; do printf '%#x %s\n' $((pc - 1)) "$chain"; done >chains
	(($(wc -l <chains) > 50))
}

setup() {
	cd "$shared" || return
	read -r pc chain < <(awk '{ print NF, $0 }' chains | sort -rn | sed -n '1s/^[0-9]* //p')
}

@test "AArch64: addr2line finds in the symbol file every inline chain that JVMTI reports" {
	cut -d ' ' -f 1 chains | aarch64-linux-gnu-addr2line -aifs -e java.sym |
		awk '/^0x/ { sub(/^0x0*/, ""); printf "%s0x%s", gap, $0; gap = "\n"; next } { printf " %s", $0 } END { print "" }' |
		diff - chains
}

@test "AArch64: GDB names methods, lines and instructions, and an index gives the same symbols" {
	need gdb-multiarch
	read -r _ place _ <<<"$chain"
	outermost=$(awk '{ print $(NF - 1) }' <<<"$chain")
	run -0 gdb-multiarch -nx -batch -iex 'set auto-solib-add off' -c core -ex 'add-symbol-file java.sym' \
		-ex "info symbol $pc" -ex "info line *$pc" -ex "disassemble $pc"
	[[ $output == *"$outermost [C"*" in section .text"* && $output == *"Line ${place#*:} of \"Hot.java\""* ]]
	[[ $output == *"Dump of assembler code for function $outermost:"*stp*x29* ]]
	"$JCOREADDR" core --report -o report >/dev/null
	"$JCOREADDR" export gdb report | cmp - java.sym
}

@test "AArch64: the unfolded perf map has JVMTI's chains" {
	"$JCOREADDR" export perf-map core --unfold -o map
	python3 - <<-'PYTHON'
		rows = [line.rstrip("\n").split(" ", 2) for line in open("map")]
		rows = [(int(start, 16), int(start, 16) + int(size, 16), name) for start, size, name in rows]
		for pc, *chain in map(str.split, open("chains")):
		    assert [name for start, end, name in rows if start <= int(pc, 16) < end] == ["->".join(chain[-2::-2])]
	PYTHON
}

@test "AArch64: --disassemble has objdump's calls, and JVMTI's chain at any byte of an instruction" {
	"$JCOREADDR" code core Hot.work --disassemble --format json | holds_to code |
		jq -s 'map(select(.tier == 4))[0].instructions' >listing
	jq -r 'map(.bytes) | add' listing | python3 -c 'import sys; sys.stdout.buffer.write(bytes.fromhex(input()))' >code
	diff <(jq -r '.[] | select(.text | startswith("bl ")) | "\(.address) \(.target.address)"' listing) \
		<(aarch64-linux-gnu-objdump -D -b binary -m aarch64 "--adjust-vma=$(jq -r '.[0].address' listing)" code |
			awk '$3 == "bl" { print "0x" substr($1, 1, length($1) - 1), $4 }')
	"$JCOREADDR" lookup core "$pc" --disassemble --format json | holds_to address |
		jq -e --arg chain "$chain" --arg start "$(printf %#x $((pc - 3)))" '.instructions | length == 13 and .[6].address == $start
			and (.[6].frames | map("\(.class).\(.method) \(.file):\(.line)") | join(" ")) == $chain'
}

@test "AArch64: VisualVM reads the values and roots in a heap dump" {
	graph_core 21 G1
	check_dump
}
