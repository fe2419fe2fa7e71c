#!/usr/bin/env bats
# Who wrote the core, and which pages it left to the mapped files.
# shellcheck disable=SC2154 # corpus.bash sets $out

load corpus
load twin

# check_shared RELEASE COLLECTOR [JVM OPTIONS...]: with CDS, even if the JDK came without an archive.
check_shared() {
	local archive=(-XX:+UnlockDiagnosticVMOptions "-XX:SharedArchiveFile=$BATS_TEST_TMPDIR/classes.jsa")
	use_jdk "$1"
	"${home:?}/bin/java" "${archive[@]}" -Xmx96m -Xshare:dump >/dev/null
	check_subject "$@" "${archive[@]}" -Xshare:on
	vm_was .cds
}

@test "JDK 8: gcore, with CDS" { dump=gcore check_shared 8 Serial; }
@test "JDK 11: kernel, filter 0x33, with CDS" { dump=kernel filter=0x33 check_shared 11 G1; }
@test "JDK 21: gcore, filter 0x33" { dump=gcore filter=0x33 check_subject 21 Parallel; }
@test "JDK 25: gcore" { dump=gcore check_subject 25 G1; }

@test "JDK 17: kernel, filter 0x33, class names only in the CDS archive" {
	dump=kernel filter=0x33 check_subject 17 G1 -XX:ArchiveRelocationMode=0
	vm_was .cds
}

@test "JDK 21: kernel, with segments in order of size" {
	use_jdk 21
	dump=kernel make_core Demo
	"$JCOREADDR" histo "$out/core" >"$out/expected"
	"$JCOREADDR" threads "$out/core" >>"$out/expected"
	python3 -B "$TOP_SRCDIR/tests/cli/sort_core.py" "$out/core"
	readelf -lW "$out/core" | awk '$1 == "LOAD" { print $5 }' | xargs printf '%d\n' | sort -nc
	diff "$out/expected" <("$JCOREADDR" histo "$out/core" && "$JCOREADDR" threads "$out/core")
}
