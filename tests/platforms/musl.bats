#!/usr/bin/env bats
# JVMs on musl's C library, which has no unwind tables. The JDK itself is one built for glibc.
# shellcheck disable=SC2154,SC2016 # the helpers set $corpus, $home, $out and $agent; $ is jq's

load ../cli/crash
load ../cli/agent
load musl

# agent.bash would compile programs that no test here runs.
setup_file() { :; }

# The symbols of a thread's frames outside libc, as one line.
callers_of() {
	jq -r --arg name "$1" 'select(.name == $name) | [.frames[] | select(.module // "" | endswith("/libc.so") | not)
		| .method // .symbol // "?" | sub("[( ].*"; "")] | join(" ")' threads.jsonl
}

# replace_word OLD NEW: everywhere in the core.
replace_word() {
	python3 - "$@" <<-'PYTHON'
		import mmap, struct, sys
		old, new = (struct.pack("<Q", int(word, 16)) for word in sys.argv[1:])
		with open("core", "r+b") as file, mmap.mmap(file.fileno(), 0) as core:
		    at = 0
		    while (at := core.find(old, at + 1)) > 0:
		        core[at:at + 8] = new
	PYTHON
}

@test "stacks leave musl and end at its thread start, and a false return address is not followed" {
	check_stacks 25 G1
	jq -es 'all(.[] | select(.tid and (.virtual | not)); any(.frames[]; .module // "" | endswith("-musl/libc.so")))' threads.jsonl
	"$JCOREADDR" threads -q core >text
	run -1 grep -E 'could not be unwound|ends early' text
	[[ $(callers_of 'Reference Handler') == *'Monitor::wait JVM_WaitForReferencePendingList waitForReferencePendingList '* ]]
	[[ $(callers_of 'VM Thread') == 'PlatformMonitor::wait '*' VMThread::run Thread::call_run thread_native_entry' ]]
	[[ $(callers_of 'G1 Conc#0') == 'PosixSemaphore::wait WorkerThread::run Thread::call_run thread_native_entry' ]]
	grep -A 3 'native JLI_Launch' text | grep 'native main'

	# This word does follow a call, but one to another function of musl.
	local query='select(.name == $name) | first(.frames[] | select(.module | endswith("/libjvm.so"))).pc'
	replace_word "$(jq -r --arg name 'G1 Conc#0' "$query" threads.jsonl)" "$(jq -r --arg name 'VM Thread' "$query" threads.jsonl)"
	allowed_status=3 read_threads
	jq -es '.[] | select(.name == "G1 Conc#0") | .incomplete and all(.frames[]; .module | endswith("/libc.so"))' threads.jsonl
}

@test "a crash in musl's free gets its cause from the core and from the log" {
	crash_core 25 free
	mv hs_err.log the.log
	grep '^# C  \[ld-musl-x86_64.so.1+0x\w*\]$' the.log
	causes_are the.log native-heap-corruption
	crash_json core | holds_to crash | jq -e --argjson log "$(crash_json the.log)" '
		.causes[0].rule == "native-heap-corruption" and .signal == "SIGSEGV" and .pc == $log.pc
		and .pc == $log.native_frames[0].pc and .frame.module_offset == $log.frame.module_offset
		and ([.stack.frames[] | .method // .symbol // empty][:2] == ["free", "freeMemory0"])'
	same_signature core the.log
	crash_json . 2>/dev/null >all || (($? == 3))
	jq -es 'map(select(.input | test("core|the.log"))) | length == 1' all
}

@test "a library that frees twice on musl is blamed, also under Alpine's name for libc" {
	local input
	crash_core 25 twice
	mv hs_err.log the.log
	sed 's|/usr/lib/x86_64-linux-musl/libc.so|/lib/ld-musl-x86_64.so.1|' the.log >renamed.log
	for input in core the.log renamed.log; do
		crash_json "$input" | jq -e '[.causes[].rule] == ["native-heap-corruption", "jni-library"]'
	done
	read_threads
	jq -en 'input | [.frames[] | .method // .symbol // empty][:3] == ["free", "Java_Crash_freeTwice", "freeTwice"]' threads.jsonl
}

@test "the agent uses nothing that only glibc has" {
	use_jdk 25
	nm -D --defined-only /lib/ld-musl-x86_64.so.1 | awk '{ print $3 }' | sort >offered
	nm -Du "$agent" | awk '$1 == "U" && $2 !~ /^LZ4/ { sub(/@.*/, "", $2); print $2 }' | sort >needed
	grep -x pthread_create needed
	[[ -z $(comm -13 offered needed | tee /dev/stderr) ]]

	# musl-gcc sees none of the system's headers, so it is shown only lz4's.
	local sources
	mkdir include
	ln -s /usr/include/lz4*.h include
	mapfile -t sources < <(make -s -C "${agent%/*}" -f Makefile -f - agent-sources \
		<<<'agent-sources:; @printf "$(abs_top_srcdir)/%s\n" $(filter %.c,$(libjcoreaddr_agent_so_SOURCES))')
	musl-gcc -std=gnu11 -D_GNU_SOURCE -DWITHOUT_DECODERS -Werror=implicit-function-declaration -pipe -fPIC -shared \
		-I "$TOP_SRCDIR/src" -I "${agent%/*}" -I include -I "$home/include" -I "$home/include/linux" \
		-Wl,--no-undefined,--gc-sections -ffunction-sections -fvisibility=hidden -o musl-agent.so "${sources[@]}" \
		"$(cc -print-file-name=liblz4.a)"
	agent=$PWD/musl-agent.so check_joined 25 Serial -Xint
}

@test "the ordinary agent records on musl" {
	check_joined 25 G1 -Xint
}
