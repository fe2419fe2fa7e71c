#!/usr/bin/env bats
# What annotate and profile make of a trace.
# shellcheck disable=SC2154,SC2016 # cells.bash sets the addresses and $report; $ is in class names

load corpus
load cells

# Seven accesses. Two threads write neighbouring fields, and both write one field of another object.
write_trace() {
	printf '%s\n' thread,access,size,addr,pc "$tid,W,4,$left,$pc" "7,W,4,$right,$pc" "7,R,4,$left,$pc" \
		"$tid,M,4,$other," "7,W,8,$element,$pc" "$tid,R,8,$stack,$pc" "$tid,R,8,0x10,0x20" >trace
}

# profile_is KEYS JQ_ROW EXPECTED
profile_is() {
	"$JCOREADDR" profile "$report" trace --by "$1" --format json | tee /dev/stderr | holds_to profile |
		jq -es "(map($2) | sort) == ($3 | sort)"
}

# lines_passed OPTIONS...
lines_passed() {
	"$JCOREADDR" annotate "$report" trace --format json "$@" | jq .line | xargs
}

@test "annotate gives the same accesses in text, JSON and CSV" {
	write_trace
	"$JCOREADDR" annotate "$report" trace --epoch 0 | tee /dev/stderr >text
	cut -f 1 text | cmp - trace
	[[ $(sed -n 2p text | cut -f 2) == "Cells\$Cell.left @$cell" ]]
	[[ $(sed -n 2p text | cut -f 3) == *Hot.inner*Hot.middle*Hot.work* ]]
	[[ $(sed -n 6p text | cut -f 2) == 'long[] element 40 @'* ]]
	"$JCOREADDR" annotate "$report" trace --format json | holds_to annotate |
		jq -r '[.line, .access, .thread, .data.kind, .data.field, .code.kind] | join("|")' >fields
	printf '%s\n' "2|W|$tid|object|left|compiled" "3|W|7|object|right|compiled" "4|R|7|object|left|compiled" \
		"5|M|$tid|object|left|" "6|W|7|object||compiled" "7|R|$tid|stack||compiled" \
		"8|R|$tid|unmapped||unmapped" | diff - fields
	"$JCOREADDR" annotate "$report" trace --format csv | python3 -c '
import csv, sys
for row in csv.DictReader(sys.stdin):
    assert None not in row and None not in row.values()
    print("|".join(row[key] for key in "line access thread data_kind data_field code_kind".split()))' |
		diff - fields
}

@test "annotate filters by kind, class and method" {
	write_trace
	[[ $(lines_passed --kind stack,unmapped) == "7 8" ]]
	[[ $(lines_passed --class 'Cells$Cell') == "2 3 4 5" ]]
	[[ $(lines_passed --class 'long[]') == 6 ]]
	[[ $(lines_passed --method Hot.middle) == "2 3 4 6 7" ]]
	[[ $(lines_passed --method Hot.inner --class 'Cells$Cell') == "2 3 4" ]]
	MAY_BE_SILENT=yes run -0 --separate-stderr lines_passed --method Cells.field
	[[ -z $output ]]
	"$JCOREADDR" annotate "$report" trace --kind stack | cut -f 1 | cmp - <(sed -n 7p trace)
	run -1 "$JCOREADDR" annotate "$report" trace --class Nothing
	run -2 "$JCOREADDR" annotate "$report" trace --kind thing
}

@test "an access that spans several fields names them" {
	((right == left + 4))
	printf '%s\n' "$pc: W $left 8" "$pc: W $left 4" "$pc: R $element 32" >trace
	"$JCOREADDR" annotate "$report" trace --format json | tee /dev/stderr | holds_to annotate |
		jq -es 'map(.spans) == [["left", "right"], null, ["[40..43]"]]'
	"$JCOREADDR" annotate "$report" trace | grep 'spans left, right'
}

@test "profile totals by each key" {
	write_trace
	profile_is kind '[.kind, .reads, .writes, .accesses]' '[["object", 2, 4, 5], ["stack", 1, 0, 1], ["unmapped", 1, 0, 1]]'
	profile_is class '[.class, .accesses]' '[["Cells$Cell", 4], ["long[]", 1], [null, 1], [null, 1]]'
	profile_is field 'select(.field) | [.field, .reads, .writes, .accesses]' '[["left", 2, 2, 3], ["right", 0, 1, 1]]'
	profile_is object "select(.object == \"$cell\") | .accesses" '[3]'
	profile_is method '[.class, .method, .accesses]' '[["Hot", "inner", 5], [null, null, 1], [null, null, 1]]'
	profile_is line 'select(.line) | [.file, .line, .accesses]' \
		"[[\"Hot.java\", $(grep -n 'value + Vm.pauses' "$corpus/java/Hot.java" | cut -d : -f 1), 5]]"
	profile_is thread '[.thread, .thread_name, .accesses]' "[[$tid, \"main\", 4], [7, null, 3]]"
	profile_is field,line 'select(.field == "left") | [.method, .accesses]' '[["inner", 2], [null, 1]]'
	"$JCOREADDR" profile "$report" trace --epoch 0 | tee /dev/stderr | grep -E '^ +3 +42.86% +2 +2  Cells\$Cell.left$'
}

@test "false sharing takes different fields and different threads" {
	local apart=$((element + 128))
	printf '%s,%s,%#x\n' thread access 0 "1" W $((left)) 2 W $((right)) 1 W $((element)) 2 W $((element)) \
		1 W $((apart & ~15)) 1 W $(((apart & ~15) + 8)) 2 R $((apart & ~15)) | sed '1s/0$/addr/' >trace
	profile_is cacheline 'select(.false_sharing) | [.cacheline, .written]' \
		"[[\"$(printf %#x $((left & ~63)))\", [\"Cells\$Cell.left\", \"Cells\$Cell.right\"]]]"
	[[ $("$JCOREADDR" profile "$report" trace --by cacheline | grep -c 'FALSE SHARING') == 1 ]]
}

@test "--folded writes inline chains, outermost first" {
	write_trace
	"$JCOREADDR" profile "$report" trace --folded | tee /dev/stderr >folded
	grep -x 'Hot.work;Hot.middle;Hot.inner 5' folded
	[[ $(awk '{ sum += $NF } END { print sum }' folded) == 7 ]]
	"$JCOREADDR" profile "$report" trace --folded --by field | grep -Fx 'Hot.work;Hot.middle;Hot.inner;Cells$Cell.left 2'
}

@test "totals add up, and the output is the same for any --jobs" {
	local keys
	long_trace 300000 >trace
	for keys in kind class field object method line thread cacheline field,line object,method,thread; do
		"$JCOREADDR" profile "$report" trace --by "$keys" --format json --jobs 1 >one
		jq -es "[map(.accesses), map(.writes) | add] == [300000, $(grep -c W trace)]
			and (map(.share) | add - 1 | fabs) < 0.001" one
		"$JCOREADDR" profile "$report" --by "$keys" --format json --jobs 5 <trace | cmp - one
	done
	"$JCOREADDR" annotate "$report" trace --jobs 1 >one
	cut -f 1 one | cmp - trace
	"$JCOREADDR" annotate "$report" trace --jobs 5 | cmp - one
}

@test "a core after a collection says once that earlier accesses need the sidecar" {
	long_trace 100000 >trace
	[[ $("$JCOREADDR" profile "$report" trace 2>&1 >/dev/null | grep -c "agent's sidecar") == 1 ]]
	run -0 --separate-stderr "$JCOREADDR" profile "$report" trace --quiet
	[[ $output && -z $stderr ]]
}

@test "| head ends quietly, and a terminal shows progress" {
	long_trace 300000 >trace
	[[ $("$JCOREADDR" annotate "$report" trace 2>stderr | head -n 1) == "$(head -n 1 trace)"* ]]
	[[ ! -s stderr ]]
	script -qec "${JCOREADDR@Q} profile ${report@Q} trace -o profile" /dev/null </dev/null | grep -a 'trace [0-9]*%'
}
