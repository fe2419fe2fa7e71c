#!/usr/bin/env bats
# Crashes on an arm64 kernel: their logs against their cores, and their instructions against binutils.
# shellcheck disable=SC2154,SC2034,SC2016 # corpus.bash sets $out and reads $arm; jq has variables too

load ../cli/crash

arm=4k

# is_explained REGEX: the log, the core, the two together and a report all explain the fault so.
is_explained() {
	local input
	"$JCOREADDR" "$out/core" --hs-err "$out/the.log" --report -o "$out/report" >/dev/null
	for input in the.log core report; do
		crash_json "$out/$input" | jq -e --arg expected "$1" '.arch == "aarch64" and (.instruction | debug | .explanation | test($expected))'
	done
	crash_json "$out/report" | jq -e '.complete and (.registers | length == 33) and .stack.crashed'
}

@test "AArch64: JDK 25, a log agrees with its core, fault in JNI" {
	check_log_and_core 25 jni
	is_explained '^reads 16 bytes past a null R0$'
	local library offset place
	library=$(jq -r 'first(.mappings[].path // empty | select(endswith("/libtruth.so")))' "$out/log.json")
	offset=$(printf %#x "$(jq .frame.module_offset "$out/log.json")")
	place=$(aarch64-linux-gnu-addr2line -e "$library" "$offset")
	crash_json "$out/the.log" --sysroot / | jq -e --arg place "$place" '"\(.frame.file):\(.frame.line)" == $place'
}

@test "AArch64: JDK 21, a log agrees with its core, fault in C2" {
	check_log_and_core 21 c2
	is_explained '^writes 0x10, where R[0-9]+ is 0x10'
}

@test "AArch64: JDK 17, a log agrees with its core, fault in the interpreter" {
	check_log_and_core 17 interpreter
	is_explained '^reads 0x1234567890'
	crash_json "$out/core" | jq -e '[.registers[] | {(.name): .target}] | add
		| .R22.what == "bytecodes" and .R22.method == "follow" and .R28.what == "java_thread"'
}

@test "AArch64: JDK 25, a log agrees with its core, illegal instruction" {
	check_log_and_core 25 illegal
	jq -e '.signal == "SIGILL" and .instruction.text == "udf #0xb0f"' "$out/core.json"
}

@test "AArch64: JDK 21, a call through a null pointer names its caller" {
	crash_core 21 null
	mv "$out/hs_err.log" "$out/the.log"
	is_explained '^a call through a null pointer$'
	"$JCOREADDR" crash "$out/core" | grep -F Java_Crash_callNull
}

@test "AArch64: random instructions access what objdump says" {
	need aarch64-linux-gnu-objdump
	mkdir "$out"
	cd "$out"
	python3 -B "$BATS_TEST_DIRNAME/arm_accesses.py" "$JCOREADDR" 20000
}
