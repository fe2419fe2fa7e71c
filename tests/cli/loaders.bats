#!/usr/bin/env bats
# loaders, diff, and the loaders and pools that histo and info show: a sample of tests/matrix/loaders.bats.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $out; $ is in class names

load loaders

setup_file() {
	out=$BATS_FILE_TMPDIR/few
	make_leak_core 21 G1 -XX:TieredStopAtLevel=1 -Dhostile=true -Dgenerated=100 -- 40
	"$JCOREADDR" "$out/core" --report -o "$out/report" >/dev/null
	out=$BATS_FILE_TMPDIR/full
	make_leak_core 21 Serial -XX:TieredStopAtLevel=1 -XX:MaxMetaspaceSize=8m
}

setup() {
	use_jdk 21
	few=$BATS_FILE_TMPDIR/few full=$BATS_FILE_TMPDIR/full
	mkdir "$out"
	cd "$out" || return
}

# use_core FOLDER: lets the checks of loaders.bash see that core.
use_core() {
	ln -s "$1"/{core,truth.jsonl} .
}

# swap_metaspace: gives two plugins each other's metaspace, in a copy of the core.
swap_metaspace() {
	cp --sparse=always "$few/core" "$few/truth.jsonl" .
	truth classloader_stats | grep -Eo '0x\w+[ 0-9]+ LoaderLeak\$PluginLoader' | cut -d' ' -f1 >plugins
	PYTHONPATH=$TOP_SRCDIR/tests/cli python3 -B -c '
import pathlib, hide_entries
core = hide_entries.Core(pathlib.Path("core"))
# The pointer is the third word of a ClassLoaderData.
one, other = (int(address, 16) + 16 for address in open("plugins").read().split()[:2])
distance = core.word(other) - core.word(one)
core.add_to_words([one], distance)
core.add_to_words([other], -distance)'
}

@test "classes and metaspace are those of VM.classloader_stats, and the pools those of the MXBeans" {
	use_core "$few"
	check_against_stats
	check_against_pools
	check_plugins
}

@test "after OutOfMemoryError: Metaspace, the first lines name the loaders and what holds them" {
	use_core "$full"
	check_first_lines
	grep -F 'limit 8.0 MiB' first
}

@test "text counts the garbage and the duplicate classes, and --limit cuts its tables" {
	"$JCOREADDR" loaders "$few/core" --limit 1 >text
	grep -Fx '  1 is garbage: nothing keeps it alive' text
	grep -E '^ +42  LoaderLeak\$Settings ' text
	(($(grep -c '^\.\.\. and [0-9]* more' text) == 3))
}

@test "generated classes are named by one of them" {
	"$JCOREADDR" loaders "$few/core" | grep -A1 -F 'in 1 jdk.internal.loader.ClassLoaders$AppClassLoader' |
		grep -E '^  100 classes have names like LoaderLeak\$Gen[0-9]{5}$'
}

@test "a report has all that a core has, but for the paths" {
	diff <("$JCOREADDR" loaders "$few/core" --format json | jq -c 'del(.alive, .path)') \
		<("$JCOREADDR" loaders "$few/report" --format json | jq -c .)
	"$JCOREADDR" loaders "$few/report" | sed -n 3p | grep -F ' 41 LoaderLeak$PluginLoader'
}

@test "a loader's name is masked and escaped, in the index too" {
	"$JCOREADDR" loaders "$few/core" --limit 99 | grep -F 'URLClassLoader "=1+2\u001b[0m password=***"'
	"$JCOREADDR" loaders "$few/core" --format csv | grep -F "'=1+2\\u001b[0m password=***"
	"$JCOREADDR" loaders "$few/core" --show-secrets --format json | grep -F password=hunter2
	run -1 grep -r hunter2 "$few/report"
}

@test "metaspace that does not hold its loader's classes is not believed" {
	swap_metaspace
	run -3 --separate-stderr "$JCOREADDR" loaders core --format json
	[[ $stderr == *"outside the metaspace chunks"* ]]
	jq -se 'map(select(.status != "exact")) | length == 2 and all(.status == "approximate")' <<<"$output"
}

@test "an input without loaders says so" {
	run -1 "$JCOREADDR" loaders "$TOP_SRCDIR/tests/fixtures/v2/joined.jcx.xz"
	[[ $output == *"its class loaders are unknown"* ]]
}

@test "a row of histo names its loader" {
	use_core "$few"
	"$JCOREADDR" histo core --format json | holds_to histo | jq -se --argjson leak "$(truth leak)" '
		(map(select(.class == "LoaderLeak$Plugin")) | all(.loader == "LoaderLeak$PluginLoader")
			and (map(.loader_object) | (unique | length) == 41 and index($leak[0].first)))
		and any(.class == "java.lang.String" and .loader == "bootstrap")
		and any(.class == "LoaderLeak$PluginLoader" and .loader == "app")'
	"$JCOREADDR" histo core >text
	grep -F "  LoaderLeak\$Plugin  (LoaderLeak\$PluginLoader $(truth leak | jq -r '.[0].first'))" text
	grep -E '  java.lang.String$' text
}

@test "diff sums the classes of one name, and matches the lambdas of two runs" {
	use_core "$full"
	"$JCOREADDR" -q diff "$few/core" core --live --format json | holds_to diff |
		jq -se --argjson plugins "$(truth leak | jq '.[0].plugins')" '
		(map(select(.class == "LoaderLeak$Plugin")) | length == 1 and (.[0] | .instances == $plugins
			and .instances_delta == $plugins - 40 and .bytes_delta == 24 * ($plugins - 40)
			and .classes == $plugins and .status == "exact"))
		and all(.class | test("/|Plugin[$][$]Lambda") | not)
		and map(.bytes_delta) == (map(.bytes_delta) | sort | reverse)'
	"$JCOREADDR" diff core "$few/report" --format json |
		jq -se --argjson plugins "$(truth leak | jq '.[0].plugins')" \
			'any(.class == "LoaderLeak$Plugin" and .instances == 41 and .instances_delta == 41 - $plugins)'
	[[ -z $("$JCOREADDR" diff "$few/core" "$few/report" --format json) ]]
}

@test "diff takes old indexes and sidecars" {
	local fixtures=$TOP_SRCDIR/tests/fixtures
	"$JCOREADDR" -q diff "$fixtures/v1/joined.jcx.xz" "$few/report" --format csv | grep '^Recorded$Cell,0,0,-2,'
	"$JCOREADDR" -q diff "$few/report" "$fixtures/v2/run.jcs.xz" --format csv | grep '^LoaderLeak$Plugin,0,0,-41,'
	run -1 "$JCOREADDR" diff "$few/report" "$few/core" --live
	[[ $output == *"needs the core itself"* ]]
}

@test "diff overwrites neither input" {
	cp "$few/report/index.jcx" old
	cp -r "$few/report" new
	run -1 "$JCOREADDR" diff old new -o old
	run -1 "$JCOREADDR" diff old new -o new/index.jcx
	[[ $output == *"will not overwrite"* ]]
	cmp old "$few/report/index.jcx"
	cmp new/index.jcx old
	"$JCOREADDR" diff old new -o result
	grep -F '(total)' result
}

@test "diff is partial if either input is, and compares nothing with a log" {
	head -c "$(($(stat -c %s "$few/core") - 4096))" "$few/core" >short
	run -3 --separate-stderr "$JCOREADDR" diff short "$full/core" --format json
	[[ $stderr == *"partial: short: "* ]]
	jq -se 'length > 0 and all(.status == "approximate")' <<<"$output"
	run -3 "$JCOREADDR" diff "$full/core" short
	run -3 --separate-stderr "$JCOREADDR" diff "$few/report" "$TOP_SRCDIR/tests/fixtures/v2/hs_err.txt.xz"
	[[ -z $output && $stderr == *"nothing is compared"* ]]
}
