#!/usr/bin/env bats
# The agent and code that is freed. tests/matrix/agent.bats has the other releases and collectors.
# shellcheck disable=SC2154 # the helpers set $java, $agent and others

load corpus
load twin
load agent

@test "heap=off follows code that is replaced many times a second" {
	check_churn_with_heap_off 17 Serial -XX:SweeperThreshold=0.00001
	check_churn_with_heap_off 25 Serial
}

@test "the JVM survives a service thread that takes a report in the middle of a pause" {
	cc -D_GNU_SOURCE -shared -fPIC -o slow_wakeup.so "$corpus/trace/slow_wakeup.c"
	preload=$PWD/slow_wakeup.so check_churn_with_heap_off 25 Serial
}

@test "code that is replaced before the VM reports it is never named as the old code" {
	churn_with_late_reports 25 Serial
	((right == 20))
	churn_with_late_reports 25 Z
	((right > 0 && unknown > 0))
}

@test "code that a collection without a callback frees is not named as its successor" {
	churn 21 Serial -Dsilent=true
	((right == 20))
}

# make_vanished_core [JVM OPTIONS...]: sets the arrays $ids and $entries from the compiler's log.
make_vanished_core() {
	make_core "$corpus/trace/Vanished.java" -XX:+UseSerialGC -Xmn48m -XX:+SegmentedCodeCache "$@" \
		"-agentpath:$agent=file=run.jcs" \
		-Xcomp -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet '-XX:CompileCommand=compileonly,Vanished*::work' \
		-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=compilation.xml
	sed -En "s/^<nmethod compile_id='([0-9]+)'.* entry='(0x[0-9a-f]+)'.* method='Vanished.*/\1 \2/p" \
		compilation.xml | tee logged
	mapfile -t ids < <(cut -d ' ' -f 1 logged)
	mapfile -t entries < <(cut -d ' ' -f 2 logged)
	((${#ids[@]} == 3))
}

# joined_code_at ADDRESS [OPTIONS...]: the compile id, or what is said in its place.
joined_code_at() {
	{ "$JCOREADDR" lookup core --sidecar run.jcs --format json "$@" || (($? == 3)); } |
		jq -r '.compile_id // .reason // .what' | tee /dev/stderr
}

@test "a core shows what was freed and never reported" {
	build_slow_agent 25
	make_vanished_core "-agentpath:$PWD/slow.so=600000"
	local taken=$((entries[2] == entries[0] ? 0 : 1))
	((entries[2] == entries[taken]))
	[[ $(joined_code_at "${entries[taken]}") == "${ids[2]}" ]]
	[[ $(joined_code_at "${entries[taken]}" --epoch 0) == *"was replaced"* ]]
	[[ $(joined_code_at "${entries[1 - taken]}") == free ]]
	[[ $(joined_code_at "${entries[1 - taken]}" --epoch 0) == "${ids[1 - taken]}" ]]
}

@test "code that was freed just before a crash is in the sidecar" {
	use_jdk 25
	make_vanished_core
	"$JCOREADDR" code run.jcs --format json >listed || (($? == 3))
	[[ $(jq -r 'select(.state == "freed") | .compile_id' listed | sort -n | xargs) == "${ids[0]} ${ids[1]}" ]]
}
