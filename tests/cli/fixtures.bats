#!/usr/bin/env bats
# Files that an earlier release wrote still open, whole. tests/fixtures/make is their recipe.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $out; $ is in class names

load corpus

fixtures=$TOP_SRCDIR/tests/fixtures

setup() {
	mkdir "$out"
}

# answer COMMAND INPUT [ARGUMENTS...]: its JSON lines as one array.
answer() {
	{ "$JCOREADDR" -q "$@" --format json || (($? == 3)); } | jq -s .
}

check_joined_index() {
	cd "$fixtures/$1" || return
	local before after
	read -r before after _ < <(jq -rs 'map(.address) | join(" ")' joined.jsonl)
	answer lookup joined.jcx.xz "$before" --epoch 0 | jq -e '.[0] | .class == "Recorded$Cell" and .label == "cell"'
	answer lookup joined.jcx.xz "$(printf %#x $((after + 16)))" | jq -e '.[0] | .field == "value" and .label == "cell"'
	answer histo joined.jcx.xz | jq -e 'any(.class == "Recorded$Cell" and .instances == 2)'
	answer threads joined.jcx.xz | jq -e 'any(.[].frames[]; .class == "Recorded" and .method == "main" and .line == 17)'
}

check_crash_index() {
	cd "$fixtures/$1" || return
	local pc id
	read -r pc < <(xz -dc hs_err.txt.xz | sed -En 's/^#  SIGSEGV .* pc=0x0*(\w+),.*/0x\1/p')
	read -r id < <(xz -dc hs_err.txt.xz | sed -En 's/^# J ([0-9]+) c2 Crash.*/\1/p')
	answer lookup crash.jcx.xz "$pc" | jq -e --argjson id "$id" '.[0] | .compile_id == $id and .tier == 4'
	answer crash crash.jcx.xz | jq -e --arg pc "$pc" '.[0] | .signal == "SIGSEGV" and .pc == $pc and (.causes | length > 0)'
	# Both of these come from the core's fault, whose record differs between the versions.
	answer crash crash.jcx.xz | jq -e --arg pc "$pc" '.[0] | .arch == "amd64" and (.registers | length == 17 and .[16].value == $pc)'
	answer threads crash.jcx.xz | jq -e --arg pc "$pc" '.[0] | .crashed and .frames[0].pc == $pc'
}

check_new_report() {
	cd "$fixtures/$1" || return
	local name
	for name in joined crash; do
		answer --report "$name.jcx.xz" -o "$out/$name" >/dev/null
		diff <(answer threads "$name.jcx.xz" && answer code "$name.jcx.xz" --pcs && answer histo "$name.jcx.xz") \
			<(answer threads "$out/$name" && answer code "$out/$name" --pcs && answer histo "$out/$name")
	done
}

check_sidecar() {
	cd "$fixtures/$1" || return
	answer info run.jcs.xz | jq -e '.[0].arch == "amd64"'
	answer profile run.jcs.xz trace.csv --by object,field --class 'Moves$Survivor' |
		jq -e 'map(select(.field == "count" and .actor == null) | [.label, .writes]) == [["survivor", 400]]'
}

@test "version 1: the index of a core and its sidecar" { check_joined_index v1; }
@test "version 1: the index of a crash and its log" { check_crash_index v1; }
@test "version 1: every byte of an index is checked and carried into a new report" { check_new_report v1; }
@test "version 1: a sidecar places the writes of its run" { check_sidecar v1; }

@test "version 2: the index of a core and its sidecar" { check_joined_index v2; }
@test "version 2: the index of a crash and its log" { check_crash_index v2; }
@test "version 2: every byte of an index is checked and carried into a new report" { check_new_report v2; }
@test "version 2: a sidecar places the writes of its run" { check_sidecar v2; }
