#!/usr/bin/env bats
# The tool and the agent as corpus/arm/build makes them for AArch64, at their main job under QEMU.
# shellcheck disable=SC2154,SC2034,SC2016 # corpus.bash sets $out and reads $arm; $ is in class names

load ../cli/corpus
load ../cli/agent

# The build lies inside the one under test, which make_core shares with the arm64 machine.
cross=$(realpath "$TOP_BUILDDIR")/arm64
agent=$cross/libjcoreaddr-agent.so
jar=$cross/jcoreaddr.jar

setup_file() {
	need aarch64-linux-gnu-gcc
	need qemu-aarch64
	libraries=$("$corpus/arm/build" "$cross" --enable-werror)
	export libraries
}

# both_say ARGUMENTS...: the two builds write the same, which is something, and end with the same status.
both_say() {
	local status=0 arm_status=0
	"$JCOREADDR" "$@" >native.out 2>&1 || status=$?
	qemu-aarch64 "$cross/jcoreaddr" "$@" >arm.out 2>&1 || arm_status=$?
	echo "$*: status $status"
	[[ $status == [03] && $status == "$arm_status" && -s native.out ]]
	cmp native.out arm.out
}

check_same_answers() {
	local command addresses
	mapfile -t addresses < <(jq -r .address truth.jsonl)
	for command in info histo threads verify crash 'export perf-map' 'export gdb' 'export hprof'; do
		# shellcheck disable=SC2086 # some commands are two words
		both_say $command core
	done
	both_say lookup core "${addresses[@]}" --disassemble --format json
	both_say code core Demo.transfer --disassemble
	both_say refs core "${addresses[0]}" --path
	both_say inspect core "${addresses[0]}"
	printf 'W,%s\n' "${addresses[@]}" | sed '1i access,addr' >trace
	both_say annotate core trace

	"$JCOREADDR" core --report -o native >/dev/null
	qemu-aarch64 "$cross/jcoreaddr" core --report -o arm >/dev/null
	diff <("$JCOREADDR" lookup arm "${addresses[@]}") <(qemu-aarch64 "$cross/jcoreaddr" lookup native "${addresses[@]}")
}

@test "AArch64: the tool reads an x86-64 core as the x86-64 build does" {
	use_jdk 21
	make_core Demo -XX:+UseG1GC
	check_same_answers
}

@test "AArch64: the tool reads an AArch64 core as the x86-64 build does" {
	use_jdk 21
	arm=4k make_core Demo -XX:+UseG1GC
	check_same_answers
}

# check_recording RELEASE COLLECTOR PAGES
check_recording() {
	arm=$3 share=$libraries check_joined "$1" "$2"
	cell_at "$before" cell run.jcs --epoch 0
	"$JCOREADDR" info -q run.jcs --format json >info.json || (($? == 3))
	jq -e '.arch == "aarch64"' info.json
	both_say lookup core --sidecar run.jcs "$before" "$after" --epoch 0

	# Libraries are known from the sidecar alone as they are from the core.
	"$JCOREADDR" threads core --format json | jq -r '.frames[] | select(.kind == "native").pc' | sort -u >pcs
	local names='select(.symbol) | [.address, .module, .symbol, .offset] | @tsv'
	diff <("$JCOREADDR" lookup core --format json <pcs | jq -r "$names") \
		<("$JCOREADDR" lookup -q run.jcs --epoch 0 --format json <pcs | jq -r "$names")
}

@test "AArch64: the agent records JDK 21 on pages of 4 KiB, for no core of another CPU" {
	check_recording 21 G1 4k
	local recorded=$out
	out=$out/x86 make_core Demo
	run -1 "$JCOREADDR" x86/core --sidecar "$recorded/run.jcs"
	[[ $output == *'recorded on aarch64, and the core is of amd64'* ]]
}

@test "AArch64: the agent records JDK 25 on pages of 64 KiB" { check_recording 25 Serial 64k; }

@test "AArch64: a trace is resolved by the agent's sidecar" {
	use_jdk 17
	CLASSPATH=$jar javac -d . "$corpus/trace/Moves.java"
	"$corpus/trace/qemu-trace" --after go --thin 1000 >(lz4 -q >trace) "$("$corpus/arm/jdk" 17)/bin/java" \
		-XX:+UseSerialGC -Xms64m -Xmx64m -Xmn4m -XX:-UsePerfData "-agentpath:$agent=file=run.jcs" -cp "$jar:." Moves >stdout
	wait "$!"
	check_writes_of_moves
}
