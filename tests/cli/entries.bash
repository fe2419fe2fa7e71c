# Hides entries of HotSpot's tables in a core. Needs corpus.bash.
# shellcheck shell=bash disable=SC2154

# check_hidden_entries RELEASE COLLECTOR COUNT|all [KEY...]
check_hidden_entries() {
	use_jdk "$1"
	dump=kernel make_core Demo -XX:+UnlockExperimentalVMOptions "-XX:+Use$2GC"
	python3 -B "$TOP_SRCDIR/tests/cli/hide_entries.py" "$out" "${@:3}"
}
