#!/usr/bin/env bats
# dominators, histo --retained and the rules of liveness: a sample of tests/matrix/dominators.bats, and their options.
# shellcheck disable=SC2154,SC2016  # corpus.bash sets $out; $ is in class names

load dominators

@test "JDK 17, G1: unloaded classes" {
	check_unloading 17 G1
	local mark
	mark=$(program=Unloading address_of MarkUsedByEmptyLoader | head -n 1)
	"$JCOREADDR" refs core "$mark" --path --format json | holds_to refs | jq -es 'any(.part == "dependency") and all(.strength == null)'

	run -0 --separate-stderr "$JCOREADDR" dominators core "$(program=Unloading address_of MarkDeadHidden)"
	[[ ${#lines[@]} == 1 && $stderr == *'so it retains nothing' ]]
}

@test "JDK 17, Serial: retained sizes" {
	parents=6 check_retention 17 Serial

	run -0 "$JCOREADDR" dominators -q core
	[[ ${#lines[@]} == 23 && ${lines[21]} == *"... and $(($(wc -l <top) - 20)) more; see --limit" ]]
	[[ ${lines[22]} == *" $(jq -s 'map(.bytes) | add' live) 100.0% "*'(total)' ]]
	[[ $output == *' ~java.lang.Thread @0x'*' "holder"'* ]]
	diff <("$JCOREADDR" dominators -q core --limit 3 --jobs 1 --format json) <(head -n 3 top)
	run -0 "$JCOREADDR" dominators -q core Retention.owner --format csv
	[[ ${#lines[@]} == 3 && ${lines[0]} == object,class,size,retained,share,* && ${lines[2]} == *',Retention$Finalized,'* ]]
	run -0 "$JCOREADDR" dominators -q core Retention.owner --limit 0
	[[ ${lines[2]} == *'... and 1 more; see --limit' && ${lines[3]} == 'Its dominator is java.lang.Class @0x'*' Retention' ]]
	run -0 "$JCOREADDR" histo -q core --retained --format csv
	[[ ${lines[0]} == class,instances,bytes,*retained ]]

	"$JCOREADDR" core --report -o report >/dev/null
	run -1 "$JCOREADDR" dominators report
	run -1 "$JCOREADDR" histo report --retained
	run -2 "$JCOREADDR" dominators core --limit many
}

@test "a number that equals an address takes nothing from a list's head, but puts its size in doubt" {
	check_decoy 17
}
