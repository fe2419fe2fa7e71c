#!/usr/bin/env bats
# The names of the VM's own threads, held to the live JVM's Thread.print.
# shellcheck disable=SC2154  # corpus.bash sets $corpus and $out

load ../cli/stacks

# check_own_threads RELEASE COLLECTOR [JVM OPTIONS...]
check_own_threads() {
	local tid name
	use_jdk "$1"
	make_core "$corpus/threads/OwnThreads.java" -XX:+UnlockExperimentalVMOptions "-XX:+Use$2GC" -Xint "${@:3}"
	cd "$out" || return
	read_threads
	# Only a Java thread has a number after its name.
	sed -En 's/^"(.*)" os_prio=.* nid=(\w+).*/\2 \1/p' thread-dump.txt | while read -r tid name; do
		echo "$((tid)) $name"
	done | sort >expected
	grep ' VM Thread$' expected
	jq -r 'select(.name and (.id | not)) | "\(.tid) \(.name)"' threads.jsonl | sort | tee found
	[[ -z $(comm -23 expected found) ]]
	# Thread.print leaves out a few, and a worker may start after it.
	comm -13 expected found >others
	run -1 grep -vE ' (JFR .*Sampler.*|ArchiveWorkerThread|.*#[0-9]+)$' others
}

@test "the VM's threads of JDK 8 with Parallel" { check_own_threads 8 Parallel; }
@test "the VM's threads of JDK 8 with CMS" { check_own_threads 8 ConcMarkSweep; }
@test "the VM's threads of JDK 8 with G1" { check_own_threads 8 G1; }
@test "the VM's threads of JDK 11 with G1" { check_own_threads 11 G1; }
@test "the VM's threads of JDK 17 with ZGC and a log's writer" { check_own_threads 17 Z -Xlog:async; }
@test "the VM's threads of JDK 21 with Shenandoah" { check_own_threads 21 Shenandoah; }
@test "the VM's threads of JDK 25 with ZGC" { check_own_threads 25 Z; }
@test "the VM's threads of JDK 26 with Shenandoah" { check_own_threads 26 Shenandoah; }
@test "the VM's threads of JDK 27 with G1" { check_own_threads 27 G1; }
@test "the VM's threads of JDK 17 with G1 on AArch64" { arm=4k check_own_threads 17 G1; }
