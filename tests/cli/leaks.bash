# Holds `leaks` to what corpus/memory/Leaks.java says that it has leaked.
# shellcheck shell=bash disable=SC2154

# make_leaks RELEASE [JVM OPTIONS...] -- WAY...
make_leaks() {
	use_jdk "$1"
	make_core "$corpus/memory/Leaks.java" -XX:TieredStopAtLevel=1 "${@:2}"
}

# names_each_leak [FOLDER]: each leak is one suspect, with its class, its number and its holder.
names_each_leak() {
	local folder=${1:-$out}
	"$JCOREADDR" leaks "$folder/core" --format json | holds_to leaks >"$folder/leaks.jsonl"
	jq -c 'del(.path)' "$folder/leaks.jsonl"
	jq -en --slurpfile found "$folder/leaks.jsonl" '
		[inputs] | length > 0 and all(. as $leak
		| [$found[] | select(.class == $leak.class and .instances == $leak.instances
			and if $leak.holder == "" then .spread
			    else any(.holder, .other_holder, .thread_local; . // "" | test("\\.\($leak.holder)\\b")) end)]
		| length == 1)' <(grep '"leak"' "$folder/jvm.log")
}

# names_last_leak: the first suspect of JSON on stdin is what filled the heap.
names_last_leak() {
	jq -e --argjson leak "$(grep '"leak"' "$out/jvm.log" | tail -n 1)" '.leaks[0]
		| .class == $leak.class and .share > 0.8 and (.holder | test("\\.\($leak.holder)\\b"))'
}

# check_exhausted RELEASE WAY [JVM OPTIONS...]: a JVM that ends at its first OutOfMemoryError.
check_exhausted() {
	crash=yes make_leaks "$1" -Xmx24m -XX:+CrashOnOutOfMemoryError "${@:3}" -- oom "$2"
	"$JCOREADDR" crash "$out/core" --format json | holds_to crash | names_last_leak
}
