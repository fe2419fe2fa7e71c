# Holds `loaders` and the pools of `info` to what the live JVM said in corpus/memory/LoaderLeak.java.
# shellcheck shell=bash disable=SC2154,SC2016 # corpus.bash sets $out; $ is in class names

load "${BASH_SOURCE[0]%/*}/corpus"

# make_leak_core RELEASE COLLECTOR [JVM OPTIONS...] [-- PLUGINS]
make_leak_core() {
	use_jdk "$1"
	local steady=(-Xmx128m -Xmn48m)
	case $2 in
	Shenandoah) steady=(-Xmx256m -XX:ShenandoahLearningSteps=0) ;;
	Z) steady=(-Xmx1g -XX:-ZProactive) ;;
	esac
	make_core "$corpus/memory/LoaderLeak.java" -XX:+UnlockExperimentalVMOptions "-XX:+Use$2GC" "${steady[@]}" "${@:3}"
}

# truth RECORD: those lines of truth.jsonl, as an array.
truth() {
	jq -s --arg record "$1" 'map(select(.record == $record))' "$out/truth.jsonl"
}

# The rows of VM.classloader_stats, each with the row of its hidden classes added. They count array classes too.
# JDK 17 prints words where it says bytes, as its memory pools show.
vm_loaders() {
	truth classloader_stats | jq --argjson unit "$((release_in_use == 17 ? 8 : 1))" '.[0].table | split("|") | reduce (.[] | capture(
			"^(?<address>(0x\\w+ +){3})? *(?<classes>\\d+) +(?<chunks>\\d+) +(?<metaspace>\\d+) +(?<class>.+)")
			| (.classes, .chunks, .metaspace) |= tonumber | (.chunks, .metaspace) *= $unit) as $row ([];
		if $row.address then . + [$row | del(.address)]
		else .[-1] |= (.classes += $row.classes | .chunks += $row.chunks | .metaspace += $row.metaspace) end)'
}

# The JDK's own loaders gain a few profiles between the VM's table and the core. All else is equal.
check_against_stats() {
	"$JCOREADDR" loaders "$out/core" --format json | holds_to loaders >"$out/loaders"
	vm_loaders >"$out/stats"
	jq -se --slurpfile stats "$out/stats" '
		def is_own: .class | test("^<boot|[$](App|Ext|Platform)ClassLoader$");
		def is_near($row): .class == $row.class and .classes == $row.classes
			and (.metaspace - $row.metaspace | . >= 0 and . < 16384);
		$stats[0] as $vm | all(.status == "exact") and length == ($vm | length) and (
			map({class: (.class // "<boot class loader>"), classes: (.classes + .array_classes), chunks, metaspace})
			| (map(select(is_own | not)) | sort) == ($vm | map(select(is_own | not)) | sort)
			and (. as $ours | $vm | map(select(is_own)) | length == 3 and all(. as $row | $ours | any(is_near($row)))))
	' "$out/loaders"
}

check_against_pools() {
	"$JCOREADDR" info "$out/core" --format json | holds_to info | jq -e --argjson pools "$(truth pool)" '
		def grew($by): . >= 0 and . <= $by;
		[(.metaspace | .name = "Metaspace" | .slack = 16384),
			(.metaspace.class_space // empty | .name = "Compressed Class Space" | .slack = 0),
			(.code_cache.heaps[] | .slack = 131072)] as $ours
		| ($ours | length) == ($pools | length) and ($pools | all(. as $pool | $ours | any(
			.name == ($pool.name | sub("Code Cache"; "CodeCache")) and .status == "exact"
			and (.limit // .size // -1) == $pool.max and .slack as $slack
			| (.used - $pool.used | grew($slack)) and (.committed - $pool.committed | grew(16 * $slack)))))'
}

# Each plugin has two classes, and three of them a lambda. A static list holds all but the dropped one.
check_plugins() {
	jq -se --argjson leak "$(truth leak | jq '.[0]')" --argjson release "$release_in_use" '
		INDEX(.object // "") as $by_object | map(select(.class == "LoaderLeak$PluginLoader" and .alive)) as $plugins
		| ($plugins | length == $leak.plugins and all(.path | any(.field == "listeners") and .[-1].field == "classLoader")
			and all(.classes - .hidden_classes == 2 and (.duplicates | sort) == ["LoaderLeak$Plugin", "LoaderLeak$Settings"])
			and (map(.hidden_classes) | add) == 3 and all($by_object[.parent].class | endswith("$AppClassLoader")))
		and $by_object[$leak.first].hidden_classes == 1
		and ($by_object[$leak.dropped] | .alive == false and .path == null and .classes == 2)
		and ($by_object[$leak.named] | .class == "java.net.URLClassLoader" and (.name != null) == ($release > 8)
			and .classes == 1 and .parent == $leak.idle and .path[-1].field == "named")
		and ($by_object[$leak.idle] | .classes == 0 and .metaspace == 0 and .alive)
	' "$out/loaders"
}

# check_loaders RELEASE COLLECTOR [JVM OPTIONS...]
check_loaders() {
	make_leak_core "$@" -- 40
	check_against_stats
	check_against_pools
	check_plugins
}

check_first_lines() {
	local plugins
	truth leak | jq -e '.[0].error == "Metaspace" and .[0].plugins > 300'
	plugins=$(truth leak | jq '.[0].plugins' | sed -E 's/(.)(...)$/\1,\2/')
	"$JCOREADDR" loaders "$out/core" >"$out/text"
	head -n 8 "$out/text" | tee "$out/first"
	sed -n 3p "$out/first" | grep -F 'LoaderLeak$PluginLoader'
	grep -A1 -Fx "  $plugins are kept alive by:" "$out/first" | grep -F 'LoaderLeak.listeners'
}

# check_full_metaspace RELEASE COLLECTOR
check_full_metaspace() {
	make_leak_core "$@" -XX:MaxMetaspaceSize=24m
	check_first_lines
	check_against_stats
	check_against_pools
}
