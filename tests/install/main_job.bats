#!/usr/bin/env bats
# `make installcheck`: the installed program, agent and jar do the main job.
# shellcheck disable=SC2154,SC2034 # corpus.bash sets $corpus and $out; agent.bash reads $agent and $jar

load ../cli/corpus
load ../cli/agent

agent=$("$UNWATCHED" --help | grep -o '/.*/libjcoreaddr-agent.so$')
jar=$("$UNWATCHED" --help | grep -o '/.*/jcoreaddr.jar$')

@test "a core gives a report that names the program's addresses" {
	"$corpus/make-core" . Demo
	"$JCOREADDR" core --report
	rm core
	[[ -s core.report/report.html ]]
	jq -r '.address // empty' truth.jsonl | "$JCOREADDR" lookup core.report --format json | tee answers
	jq -es '[.[0].field, .[1].index, .[2].field, .[3].frames[-1].method] == ["balance", 42, "transfers", "transfer"]' answers
}

@test "the agent and the jar follow objects through a trace" {
	check_moves 17 G1
}
