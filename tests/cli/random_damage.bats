#!/usr/bin/env bats
# Seeded damage to real files: no command may crash or hang. tests/fuzz has the targets.
# shellcheck disable=SC2154 # corpus.bash sets $out

load corpus

# survives COUNT TARGET [SAMPLE]. After a failure, the last seed in the output is that of the damage.
survives() {
	mkdir "$out"
	cd "$out" || return
	"$TOP_SRCDIR/tests/fuzz/prepare" "${@:2}"
	"$TOP_BUILDDIR/tests/fuzz/$2" $(((SEED - 1) * $1 + 1)) "$1" >/dev/null 2>stderr || {
		tail -n 60 stderr
		return 1
	}
	# Every run took place, and the damage was felt.
	[[ $(grep -c '^seed ' stderr) == "$1" ]]
	grep -q '^jcoreaddr: ' stderr
}

@test "a core of JDK 17 under G1" { use_jdk 17; survives 60 core 17:G1:Stacks; }
@test "a core of JDK 8 under Parallel" { use_jdk 8; survives 60 core 8:Parallel:Graph; }
@test "a core of JDK 25 under Shenandoah" { use_jdk 25; survives 60 core 25:Shenandoah:Stacks; }
@test "an index with epochs" { survives 500 index joined; }
@test "an index of a crash" { survives 500 index crash; }
@test "a sidecar" { survives 300 sidecar; }
