#!/usr/bin/env bats
# One core that a real arm64 kernel wrote, with all that is hard to read. tests/matrix/arm.bats has the rest.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $out; $ is in class names

load ../cli/stacks

@test "AArch64: JDK 25, generational ZGC: signed stacks, locks, the heap and the index" {
	need qemu-system-aarch64
	arm=4k check_signed_stacks 25 Z
	# ZGC has moved objects by now, so many references need its forwarding tables.
	check_no_damage

	# verify would pass if it took every reference for null, so follow some.
	local command lock
	lock=$(jq -r 'select(.name == "monitor 1").locks[] | select(.relation == "entering").object' "$out/threads.jsonl")
	"$JCOREADDR" lookup "$out/core" "$lock" --format json | jq -e '[.status, .class] == ["exact", "Stacks$Right"]'
	"$JCOREADDR" refs -q "$out/core" "$lock" --format json | jq -es 'any(.root == "frame" and .thread == "monitor 1")'
	"$JCOREADDR" histo -q "$out/core" --live --format json | jq -es 'any(.class == "jdk.internal.vm.StackChunk")'

	for command in 'threads --virtual' histo; do
		# shellcheck disable=SC2086 # a command with its option
		"$JCOREADDR" $command "$out/core"
	done >"$out/from_core"
	"$JCOREADDR" "$out/core" --report
	rm "$out/core"
	{ "$JCOREADDR" threads --virtual "$out/core.report" && "$JCOREADDR" histo "$out/core.report"; } |
		diff "$out/from_core" -
}
