# Holds liveness and retained sizes to what corpus/memory/Unloading.java and Retention.java find in the live JVM.
# shellcheck shell=bash disable=SC2154,SC2016 # corpus.bash sets $corpus and $out; $ is in class names

load ../cli/heap

# memory_core PROGRAM RELEASE COLLECTOR [JVM OPTIONS...] [-- ARGS...]: in a heap that is not collected unasked.
memory_core() {
	use_jdk "$2"
	local options=(-Xmn96m)
	case $3 in
	Shenandoah) options=(-XX:ShenandoahLearningSteps=0) ;;
	Z) options=(-XX:-ZProactive -Xmx2g) ;;
	esac
	make_core "$corpus/memory/$1.java" -XX:+UnlockExperimentalVMOptions "-XX:+Use$3GC" -Xmx192m -Xms192m \
		-XX:MetaspaceSize=64m -XX:TieredStopAtLevel=1 "${options[@]}" "${@:4}"
	cd "$out" || return
}

# The top level of the tree, and the classes of --retained, have exactly what --live counts.
check_totals() {
	"$JCOREADDR" histo core --live --format json >live 2>live.stderr
	"$JCOREADDR" histo core --retained --format json 2>retained.stderr | holds_to histo >retained
	"$JCOREADDR" dominators -q core --format json | holds_to dominators >top
	[[ $(<live.stderr) == "$(<retained.stderr)" ]]
	diff <(jq -c . live | sort) <(jq -c 'del(.retained)' retained | sort)
	jq -es --slurpfile live live '(map(.retained) | add) == ($live | map(.bytes) | add) and (map(.share) | add - 1 | fabs) < 1e-4
		and map(.retained) == (map(.retained) | sort | reverse)' top
}

# check_unloading RELEASE COLLECTOR [JVM OPTIONS...]
check_unloading() {
	memory_core Unloading "$@"
	check_totals
	local counts='map(select(.class | startswith("Unloading$Mark")) | {(.class): .instances}) | add'
	"$JCOREADDR" histo core --format json | jq -es "$counts | length == 17"
	# Shenandoah clears soft references in a collection that is asked for.
	[[ $2 != Shenandoah ]] || counts+=' | del(."Unloading$MarkSoft")'
	diff <(jq -Ss "$counts | map_values(2 * .)" truth.jsonl) <(jq -Ss "$counts" live)
}

# A viewer finds a root for just those Marks.
check_unloading_dump() {
	local marks
	mapfile -t marks < <("$JCOREADDR" histo core --format json | jq -r '.class | select(startswith("Unloading$Mark"))')
	"$JCOREADDR" export hprof core -o dump.hprof
	read_dump dump.hprof "${marks[@]}" >seen
	# VisualVM follows no soft or phantom reference, and no link from an array to its class.
	diff <(jq -r .class truth.jsonl | grep -Ev 'Soft|Phantom|Array' | sort) \
		<(awk '$1 == "root" && $3 != "none" && $2 !~ /Array/ { print $2 }' seen | sort -u)
}

# check_retention RELEASE COLLECTOR [JVM OPTIONS...]: compares the children of the $parents objects that have most.
check_retention() {
	local address
	memory_core Retention "$@" -- "$SEED"
	check_totals
	jq -rs --argjson most "$parents" 'map(.dominator // empty) | group_by(.) | sort_by(-length)[:$most][][0]' truth.jsonl >holders
	[[ -s holders ]]
	while read -r address; do
		"$JCOREADDR" dominators -q core "$address" --format json | tail -n +2
	done <holders >children
	local facts='{object, class, size, retained, dominator}'
	diff <(grep -Ff <(sed 's/.*/"dominator":"&"/' holders) truth.jsonl | jq -c "$facts" | sort) <(jq -c "$facts" children | sort)
	local own='select(.class | test("^Retention.(Node|Wide|Top)$"))'
	diff <(jq -Ss "map($own | select(.outermost)) | group_by(.class) | map({(.[0].class): map(.retained) | add}) | add" truth.jsonl) \
		<(jq -Ss "map($own | {(.class): .retained}) | add" retained)
	jq -es 'map(select(.thread == "holder")) | length == 1 and .[0].retained > 100000 and .[0].retained < 110000' top
	jq -es 'map(select(.class == "Retention$Owner").retained) | .[0] > 200000' retained
}

# check_in_visualvm RELEASE COLLECTOR: its library computes the same sizes from our dump, for classes and objects.
# It takes garbage for a holder, so this heap has none.
check_in_visualvm() {
	memory_core Retention "$@" -XX:MarkSweepAlwaysCompactCount=1 -- "$SEED" plain
	"$JCOREADDR" export hprof core -o dump.hprof
	reader=ReadRetained read_dump dump.hprof Retention\${Node,Wide,Top} | tail -n +2 >theirs
	"$JCOREADDR" histo -q core --retained --format json >retained
	diff <(jq -c 'select(.class | test("^Retention.(Node|Wide|Top)$")) | {class, retained}' retained | sort) \
		<(jq -c 'select(.object | not)' theirs | sort)
	local address
	jq -cs 'map(select(.object)) | sort_by(-.retained) | .[range(0; length; 4)]' theirs >sample
	for address in $(jq -r .object sample); do
		"$JCOREADDR" dominators -q core "$address" --limit 0 --format json
	done | jq -c '{object, class, size, retained}' >ours
	diff sample ours
}

# check_decoy RELEASE [FLAG]: Decoy's list has 1,000 nodes.
check_decoy() {
	use_jdk "$1"
	make_core Decoy -Xint -XX:+UseSerialGC -Xms64m -Xmx64m -- "${@:2}"
	"$JCOREADDR" dominators -q "$out/core" Decoy.first --limit 0 --format json |
		jq -e '.dominated == 999 and .retained == 1000 * .size and .status == "approximate"'
}
