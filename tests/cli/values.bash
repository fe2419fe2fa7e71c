# Holds `inspect` and `waste` to what the programs in corpus/memory say of their own objects.
# shellcheck shell=bash disable=SC2154,SC2016 # corpus.bash sets $corpus and $out; $ is in class names

load ../cli/corpus

# values_core PROGRAM RELEASE COLLECTOR [JVM OPTIONS...]
values_core() {
	use_jdk "$2"
	make_core "$corpus/memory/$1.java" -XX:+UnlockExperimentalVMOptions "-XX:+Use$3GC" -Xms96m -Xmn32m "${@:4}"
}

inspect() {
	"$JCOREADDR" inspect "$out/core" "$@"
}

# Each collection has the entries of its own iterator, in that order. Only Set.of() and Map.of() shuffle theirs.
check_collections() {
	inspect Contents.collections --depth 1 --limit 200 --format json >"$out/collections"
	local order='if .class | test("ImmutableCollections.(Set|Map)") then .entries |= sort else . end'
	jq -c "select(.record == \"collection\") | {class, entries} | $order" "$out/truth.jsonl" >"$out/expected"
	(($(wc -l <"$out/expected") > 100))
	jq -c 'def shown: if . == null then "null" else .value | tostring end;
		.elements[] | (.collection == "map") as $map
		| {class, entries: [.entries[] | if $map then "\(.key | shown)=\(.value | shown)" else shown end]} | '"$order" \
		"$out/collections" | diff "$out/expected" -
}

# Each trace is that of printStackTrace(), whether its stackTrace is filled in or not.
check_throwables() {
	inspect Contents.throwables --depth 1 >"$out/traces"
	jq -j 'select(.record == "trace").text | ., .' "$out/truth.jsonl" >"$out/expected"
	(($(wc -l <"$out/expected") > 150))
	# Leaves out the lines that name objects, and the fields of subclasses.
	sed -En '/^ +[[:alnum:]]+ = /d; s/^    //p' "$out/traces" | diff "$out/expected" -
	run -3 inspect Contents.beforeRedefinition
	[[ $output == *'at Contents$Redefined.fail(Contents.java) ? (its class was redefined since)'* ]]
}

check_contents() {
	values_core Contents "$@"
	check_collections
	check_throwables
	inspect Contents.builder | grep -E '^java.lang.StringBuilder @0x[0-9a-f]+ "narrow"$'
	inspect Contents.buffer | grep -F '"wide 世界"'
}

# The fields of the program have the rows that it planted, and no others but padding.
check_waste() {
	values_core Wasteful "$@"
	in_cpu_seconds 10 "$JCOREADDR" waste "$out/core" --format json >"$out/waste"
	jq -r 'select(.record == "waste" and .bytes > 0) | "\(.row) \(.count) \(.bytes)"' "$out/truth.jsonl" | sort >"$out/expected"
	(($(wc -l <"$out/expected") >= 14))
	jq -r 'select(.holder // "" | test("^Wasteful.(Holder|cache|aliases)"))
		| select(.what != "padding" or .field == "odd" or .field == "almost")
		| "\(.what) \(.class) \(.holder) \(.count) \(.bytes)"' "$out/waste" | sort | diff "$out/expected" -
}
