# Crashes real JVMs for their logs, and holds a log to the core of its process.
# shellcheck shell=bash disable=SC2154,SC2016 # corpus.bash sets $corpus, $home and $out

load ../cli/stacks

# make_log FILE PLACE [JVM OPTIONS...]: the log of corpus/java/Crash.java on the JDK in use; no core.
make_log() {
	local built
	built=$("$corpus/compile" "$home")
	(
		cd "$(dirname "$1")" && ulimit -c 0 &&
			exec "$home/bin/java" -Xmx32m -XX:+UseG1GC -XX:-UsePerfData "-XX:ErrorFile=$1" \
				"-Djava.library.path=$built" -cp "$built/classes" "${@:3}" Crash "$2"
	) >"$1.console" 2>&1 || true
	[[ -s $1 ]]
}

crash_json() {
	"$JCOREADDR" crash -q --format json "$@"
}

# causes_are INPUT RULE...: exactly these fire, each with lines of the log as its evidence.
causes_are() {
	crash_json "$1" --show-secrets | holds_to crash | jq -e --arg rules "${*:2}" --rawfile log "$1" '
		($log | split("\n")) as $lines | .causes | debug
		| (map(.rule) | join(" ")) == $rules
		and all_or_none(.[]; .evidence | length > 0 and all(($lines[.line - 1] | sub("^ +"; "") | sub(" +$"; "")) == .text))'
	crash_json "$1" | jq -e --arg rules "${*:2}" '([.causes[].rule] | join(" ")) == $rules'
}

# check_log_and_core RELEASE PLACE
check_log_and_core() {
	crash_core "$@"
	mv "$out/hs_err.log" "$out/the.log"
	crash_json "$out/the.log" | holds_to crash >"$out/log.json"
	crash_json "$out/core" | holds_to crash >"$out/core.json"
	local same='{kind, signal, signal_code, pc, pid, gc, os, arch, version: .jdk.version, fault: .fault.address,
		type: .frame.type, library: .frame.module, offset: .frame.module_offset, method: .frame.method,
		instruction: .instruction.text, thread: .thread | {name, tid, address}, causes: [.causes[].rule],
		registers: [.registers[] | select(.name | startswith("R")) | {(.name): .value}] | add,
		words: [.stack_words[:8][].value]}'
	diff <(jq -S "$same" "$out/log.json") <(jq -S "$same" "$out/core.json")
	jq -e '.frame.module == null or .frame.pc == .pc' "$out/core.json"

	# Wherever the log claims to know an address, the core must agree.
	jq -r '.registers[].value, .threads[].stack.start, (.heap.spaces[]? | select(.top != .start).start),
		.compilations[]?.start // empty, .native_frames[].pc // empty, .tables[].start' "$out/log.json" >"$out/addresses"
	"$JCOREADDR" lookup "$out/the.log" --format json <"$out/addresses" | holds_to address >"$out/by_log"
	"$JCOREADDR" lookup -q "$out/core" --format json <"$out/addresses" >"$out/by_core"
	jq -en --slurpfile log "$out/by_log" --slurpfile core "$out/by_core" '
		def facts: {kind: (.kind | sub("object"; "heap")), space, path: .module, tid, compile_id, tier, covers,
			method: .frames[-1].method};
		[$log, $core] | transpose | map(select(.[0].status != "unknown" or .[0].space))
		| map(select(.[0].what != "cds_archive" and .[0].what != "class_space" and .[1].status != "unknown"))
		| map(if .[0].tier == null and (.[1].tier | IN(1, 2, 3)) then del(.[1].tier) else . end)
		| length > 20 and (map(map(facts) | select(.[0] != .[1])) | debug) == []'
}

# same_signature INPUT INPUT: a folder's summary would put the two into one group.
same_signature() {
	diff <(crash_json "$1" | jq -r .signature) <(crash_json "$2" | jq -r .signature)
}
