#!/usr/bin/env bats
# Cores of whole programs.

load corpus
load twin

@test "javac at work: the histogram is jhsdb's" {
	# jhsdb fails on conda-forge's builds, so look only at the system's.
	home=$(JCOREADDR_JDKS=/nonexistent "${corpus:?}/jdks" home 17 2>/dev/null) ||
		lacking "JDK 17 is not in /usr/lib/jvm"
	export home
	# In regions this large no object is humongous. jhsdb would count the filler after one.
	make_core Javac -XX:+UseG1GC -XX:G1HeapRegionSize=2m -Xmn8m -XX:TieredStopAtLevel=1 -- "$(realpath "$corpus/java")"
	check_core javac
}

@test "the demo's addresses read well as text" {
	use_jdk 17
	make_core Demo
	cd "${out:?}"
	run "$JCOREADDR" lookup core < <(jq -r .address truth.jsonl)
	[[ $status == 0 && ${#lines[@]} == 4 ]]
	[[ ${lines[0]} == *"Demo\$Account.balance"* ]]
	[[ ${lines[1]} == *"Demo\$Account[] element 42 of 10000"* ]]
	[[ ${lines[2]} == *Demo.transfers* ]]
	[[ ${lines[3]} == *Demo.audit*Demo.deposit*Demo.transfer* ]]
}
