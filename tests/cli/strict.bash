# Closes the ways in which a shell test passes by accident. corpus.bash loads this file, and
# strict.bats tests it. Also seeds the random choices of the test.
# shellcheck shell=bash

bats_require_minimum_version 1.5.0
set -o pipefail
shopt -s inherit_errexit

strict_folder=${BASH_SOURCE[0]%/*}/strict

# The shell drops an exit status in <(...), [[ $(...) ]] and `|| true`, so every run of the program
# goes through strict/watch. A test that signals the program, or reads its file, uses $UNWATCHED.
if [[ ${JCOREADDR-} && $JCOREADDR != */strict/@(watch|twin) ]]; then
	export UNWATCHED=$JCOREADDR JCOREADDR=$strict_folder/watch
fi

# Each test has random numbers of its own, whichever tests run before it.
export SEED=${SEED:-1}
export PYTHONHASHSEED=$SEED
RANDOM=$(cksum <<<"$SEED ${BATS_TEST_NAME-}" | cut -d ' ' -f 1)

# For teardown. Fails if strict/watch saw a fault in this test or in setup_file.
require_no_fault() {
	local folder status=0
	for folder in "$BATS_FILE_TMPDIR" "$BATS_TEST_TMPDIR"; do
		[[ ! -e $folder/faults ]] || { cat "$folder/faults" && status=1; }
	done
	return "$status"
}

# With -e in its first word, jq must give an answer, and no answer may be false or null. jq 1.6 itself
# judges only the last answer, and passes if there is none. HOME makes jq load strict/.jq.
jq() {
	local answers status=0
	[[ $1 =~ ^-[a-z]*e ]] || { command jq "$@"; return; }
	answers=$(HOME=$strict_folder command jq "$@") || status=$?
	echo "${answers:-jq gave no answer}"
	[[ $status == 0 && $answers && ! $answers =~ (^|$'\n')(false|null)($|$'\n') ]]
}

# compare_something diff|cmp ARGUMENTS...: two empty inputs do not count as equal.
compare_something() {
	local first=$BATS_FILE_TMPDIR/compared.$BASHPID status=0
	if [[ $# != 3 || -f $2 && -s $2 || -f $3 && -s $3 ]]; then
		command "$@"
		return
	fi
	cat "$2" >"$first"
	[[ -s $first ]] || { echo "$1: $2 is empty" >&2 && status=1; }
	command "$1" "$first" "$3" || status=1
	rm "$first"
	return "$status"
}

diff() { compare_something diff "$@"; }
cmp() { compare_something cmp "$@"; }
