#!/usr/bin/env bats
# The tests' own safeguards: strict.bash, twin.bash and build-aux/run-bats.
# shellcheck disable=SC2016 # the inner tests expand their own variables

load corpus

# inner PROGRAM_TEXT TEST_TEXT...: runs each text as a test, with that shell text for the program.
inner() {
	local body number=0
	cd "$BATS_TEST_TMPDIR" || return
	printf '#!/bin/sh\n%s\n' "$1" >program
	chmod +x program
	printf 'load %q\n' "$BATS_TEST_DIRNAME"/{corpus,twin} >inner.bats
	[[ -z ${twin-} ]] || install <(printf '#!/bin/sh\n%s\n' "$twin") twin
	for body in "${@:2}"; do
		printf '@%s "%d" {\n%s\ntrue\n}\n' test $((++number)) "$body" >>inner.bats
	done
	# bats puts its own folder first on PATH, and tells its tests their place by more variables.
	run env -i "PATH=${PATH#*:}" "JCOREADDR=$PWD/program" "SEED=${SEED:?}" "TEST_TIMEOUT=${limit-}" \
		"SANITIZED_JCOREADDR=${twin:+$PWD/twin}" "$TOP_SRCDIR/build-aux/run-bats" inner.bats 3>&-
}

all_fail() {
	inner "$@"
	[[ $status == 1 && $(grep -cE '^not ok [0-9]+ [0-9]+$' <<<"$output") == $(($# - 1)) ]]
}

all_pass() {
	inner "$@"
	[[ $status == 0 && $(grep -c '^ok' <<<"$output") == $(($# - 1)) ]]
}

# Each of these drops the program's exit status.
careless=('[[ $("$JCOREADDR") != wrong ]]' 'cat <("$JCOREADDR")' 'run "$JCOREADDR"' '"$JCOREADDR" || true')

@test "a program that works passes a careless test" { all_pass 'echo 1' "${careless[@]}"; }
@test "a program that dies fails a careless test" { all_fail 'echo 1; ulimit -c 0; kill -SEGV $$' "${careless[@]}"; }
@test "a sanitizer's report fails a careless test" { all_fail 'echo 1; exit 99' "${careless[0]}"; }

@test "a program that writes nothing fails a careless test" {
	[[ -r /proc/self/io ]] || skip "this kernel does not count what a process writes"
	all_fail 'exit 0' "${careless[@]}"
}

@test "the build with sanitizers gets the same input, and must give the same status, output and files" {
	local program='cat; echo 1 >"$2"' body='[[ $(echo in | "$JCOREADDR" -o file) == in ]]'
	twin=$program all_pass "$program" "$body"
	twin="$program; exit 3" all_fail "$program" "$body"
	twin="$program; echo more" all_fail "$program" "$body"
	twin='cat; echo 2 >"$2"' all_fail "$program" "$body"
}

@test "a failure counts inside a pipeline or a substitution" {
	all_fail : 'false | cat' 'answer=$(false; echo 1)'
}

@test "jq -e fails on no answer, on any false one, and on all of nothing" {
	all_fail : 'true | jq -e .' 'echo false true | jq -e .' 'true | jq -es "all(. == 1)"' 'jq -en "all(empty; .)"'
	echo 1 1 | jq -e '. == 1'
	echo 1 1 | jq -es 'all(. == 1)'
}

@test "two empty outputs are not equal" {
	all_fail : 'diff <(true) <(true)' 'true | cmp - /dev/null' 'diff <(echo 1) <(echo 2)'
	echo 1 | diff - <(echo 1)
}

@test "the seed decides a test's random numbers, and a failure prints it" {
	local numbers=() seed
	for seed in 7 7 8; do
		SEED=$seed all_fail : 'echo "drew $RANDOM $RANDOM"; false'
		[[ $output == *"SEED=$seed"* ]]
		numbers+=("$(grep -E '^# drew [0-9]+' <<<"$output")")
	done
	[[ ${numbers[0]} == "${numbers[1]}" && ${numbers[0]} != "${numbers[2]}" ]]
}

@test "a test that hangs is stopped, with the processes that it started" {
	# `run` returns only once every process that holds the output has ended.
	limit=1 inner : 'sleep 1000 & wait'
	[[ $status != 0 && $output == *"Bail out! Stopped after 1 s"* ]]
}
