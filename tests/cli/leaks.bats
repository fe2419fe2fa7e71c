#!/usr/bin/env bats
# `leaks`, the merged paths of `refs`, and the suspects in `crash` and in a report.
# shellcheck disable=SC2016,SC2154 # names of nested classes hold a $; corpus.bash sets $out

load corpus
load leaks

setup_file() {
	export leaky=$BATS_FILE_TMPDIR/leaky
	out=$leaky make_leaks 21 -Deach=9000000 -XX:+UseSerialGC -- listeners queue threadlocal shared scattered lru twice
}

@test "each leak is named with its class, number and holder, and nothing else is" {
	names_each_leak "$leaky"
	jq -es 'length == 6 and (map(.retained) | . == (sort | reverse)) and (map(.share) | add | . > 0.9 and . <= 1)
		and all(.retained >= .instances * 1000 and .path[0].root and .path[-1].target == .accumulation.object
			and [.path[:-1][].target] == [.path[1:][].object])' "$leaky/leaks.jsonl"
	run -0 "$JCOREADDR" leaks "$leaky/core"
	[[ $output == *'%) in 9,000 Leaks$Listener, held by Leaks$Bus.listeners'$'\n'* ]]
	[[ $output == *'%) in 9,000 Leaks$Message, held by Leaks$Pump.backlog'$'\n'* ]]
	[[ $output == *'%) in 8,992 Leaks$Request, held by the ThreadLocal Leaks.HISTORY of 16 threads'$'\n'* ]]
	[[ $output == *'Leaks$Shared, held by Leaks.BY_ID and also by Leaks$Audit.SEEN'$'\n'* ]]
	[[ $output == *'Leaks$Scattered, spread over holders such as Leaks.'[a-l]' and Leaks.'[a-l]$'\n'* ]]
	[[ $output == *' -> Leaks.PUMP -> Leaks$Pump.backlog'$'\n'* && $output != *'$Node'* ]]
}

@test "refs merges the paths to all instances, and a queue is one step" {
	"$JCOREADDR" refs "$leaky/core" 'Leaks$Message' --path --format json | holds_to refs |
		jq -es '.[-3:] | map([.field, .instances, .ending]) == [["PUMP", 9000, 0], ["backlog", 9000, 0], ["item", 9000, 9000]]'
	run -0 "$JCOREADDR" refs "$leaky/core" 'Leaks$Scattered' --path --limit 2
	[[ $(grep -Ec '^ +750 +\+ Leaks\.[a-l] -> ' <<<"$output") == 2 && ${lines[-1]} == *' 7500 '*'in 10 more'* ]]
	run -2 "$JCOREADDR" refs "$leaky/core" 'Leaks$Scattered' --limit 2
}

@test "a path takes the strong reference to an object's class, not a weak field beside it" {
	local mirror
	mirror=$("$JCOREADDR" inspect "$leaky/core" 'Leaks$Twice' --format json | jq -r .object)
	"$JCOREADDR" refs "$leaky/core" "$mirror" --path --format json |
		jq -es '.[-2].field == "twice" and .[-1].part == "class" and all(.strength == null)'
}

@test "a report has the suspects only if asked, and none of the program's strings" {
	cd "$BATS_TEST_TMPDIR"
	"$JCOREADDR" "$leaky/core" --report -o plain
	jq -e 'has("leaks") | not' plain/report.json
	run -1 "$JCOREADDR" leaks plain
	[[ $output == *--leaks* ]]
	"$JCOREADDR" "$leaky/core" --report --leaks -o full
	holds_to report <full/report.json | jq -e '.leaks | length == 6'
	grep -F 'held by Leaks$Bus.listeners' full/report.txt
	grep -qF 'held by Leaks$Bus.listeners' full/report.html
	grep -qa secret-8999 "$leaky/core"
	run -1 grep -rl secret-8999 full
	diff <("$JCOREADDR" leaks "$leaky/core" --format csv) <("$JCOREADDR" leaks full --format csv)
}

@test "after an OutOfMemoryError, crash names the leak in its first lines, from the core and from its report" {
	check_exhausted 21 queue -XX:+UseSerialGC
	"$JCOREADDR" "$out/core" --report -o "$out/report"
	rm "$out/core"
	run -0 "$JCOREADDR" crash "$out/report"
	[[ ${lines[1]} == *'OutOfMemory encountered'* && ${lines[2]} == *'Leaks$Message, held by Leaks$Pump.backlog' ]]
}
