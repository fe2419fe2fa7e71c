# For a file that spends its time on JVMs and cores. If $SANITIZED_JCOREADDR is set, one run of the file
# tests that build too, through strict/twin; .ci/run gives every other file a second run instead.
# strict/twin runs each command twice and reads all of its standard input first, so it does not suit a
# test that converses with the program, or that names a pipe as an argument.
# shellcheck shell=bash disable=SC2154 # strict.bash sets $strict_folder

[[ -z ${SANITIZED_JCOREADDR-} ]] || export JCOREADDR=$strict_folder/twin
