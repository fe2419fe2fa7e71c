# Holds dumps, chains and live counts to what corpus/java/Graph.java builds.
# shellcheck shell=bash disable=SC2154,SC2016 # corpus.bash sets $corpus, $home and $out; $ is in class names

load ../cli/corpus

heap_library=/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar

# graph_core RELEASE COLLECTOR [JVM OPTIONS...]: sets $values, the address of the Values, and $hash.
graph_core() {
	use_jdk "$1"
	local options=(-Xms96m -Xmn32m)
	case $2 in
	Epsilon) options=(-Depsilon=true) ;;
	Shenandoah) options=(-XX:ShenandoahLearningSteps=0) ;;
	Z) options=(-XX:-ZProactive -Xmx1g) ;;
	esac
	make_core Graph -XX:+UnlockExperimentalVMOptions "-XX:+Use$2GC" -Xbatch "${options[@]}" "${@:3}"
	values=$(jq -r .address "$out/truth.jsonl") hash=$(jq .hash "$out/truth.jsonl")
}

# read_dump FILE [CLASS...]: what VisualVM's library finds. $reader names another program of corpus/hprof.
read_dump() {
	[[ -f $heap_library ]] || lacking "visualvm is not installed"
	local system classes=$BATS_FILE_TMPDIR/reader
	system=$(JCOREADDR_JDKS=/nonexistent "$corpus/jdks" home)
	[[ -d $classes ]] || home=$system javac -cp "$heap_library" -d "$classes" "$corpus"/hprof/Read*.java
	"$system/bin/java" -Dfile.encoding=UTF-8 "${brief_tool[@]#-J}" -cp "$heap_library:$classes" "${reader:-ReadDump}" "$@"
}

# has_lines FILE: each line of standard input is one of the file's.
has_lines() {
	run -1 grep -vxFf "$1"
}

address_of() {
	"$JCOREADDR" objects "$out/core" "${program:-Graph}\$$1" --format json | jq -r .address
}

mirror_of() {
	"$JCOREADDR" objects "$out/core" java.lang.Class --format json | jq -r .address |
		"$JCOREADDR" lookup "$out/core" --format json | jq -r --arg name "$1" 'select(.mirror_of == $name).address'
}

# path_to CLASS: the chains to its instances, as one JSON array each.
# Epsilon keeps all garbage, but in the order of allocation: then $newest is how many to take.
path_to() {
	local address
	for address in $(address_of "$1" | tail -n "${newest:-+1}"); do
		"$JCOREADDR" refs -q "$out/core" "$address" --path --format json | holds_to refs | jq -cs .
	done | tee /dev/stderr
}

check_dump() {
	"$JCOREADDR" export hprof "$out/core" -o "$out/dump.hprof"
	read_dump "$out/dump.hprof" Graph Graph\${Values,InChain,InInterpreter,InCompiled,InGlobal,InLocal,OnlyWeak} >"$out/read"
	has_lines "$out/read" <<-'LINES'
		count Graph$Link 100
		count Graph$Garbage 500
		static Graph.STATIC_NUMBER -42
		field Graph$Values.inherited -7
		field Graph$Values.flag true
		field Graph$Values.small -128
		field Graph$Values.letter é
		field Graph$Values.medium -300
		field Graph$Values.large 9007199254740993
		field Graph$Values.single 0.1
		field Graph$Values.real -2.5E-300
		field Graph$Values.boxed java.lang.Integer
		field Graph$Values.numbers [1, -2, 3]
		field Graph$Values.many 100000 ending in 77
		field Graph$Values.mixed java.lang.Object[]
		field Graph$Values.nothing 0
		field Graph$Values.self Graph$Values
		root Graph$InGlobal 0 JNI global
		root Graph$InLocal 0 JNI local
		root Graph$OnlyWeak none
	LINES
	grep -E '^field Graph.Values.latin \[(99, 97, 102, -23|c, a, f, é), ' "$out/read"
	grep -E '^root Graph.InInterpreter 0 Java frame Graph.holdInterpreted\(Graph.java:[0-9]+\)' "$out/read"
	grep -E '^root Graph.InCompiled 0 Java frame Graph.(holdCompiled|lambda)' "$out/read"
	grep -E '^root Graph.InChain 10[0-9] ' "$out/read"
	[[ $("$JCOREADDR" lookup "$out/core" "$values" --format json | jq -r .class) == 'Graph$Values' ]]
	grep -Fx "id Graph\$Values $(address_of Values)" "$out/read"
}

check_roots() {
	"$JCOREADDR" histo "$out/core" --live --format json >"$out/live" 2>"$out/stderr"
	grep -E 'warning: [0-9]+ of these objects .* may be dead' "$out/stderr"
	# A dead local keeps its address through a collection, and a new object may come to lie there.
	local stale=0 address
	if grep -qF 'Graph$Garbage' "$out/live"; then
		# Most of the garbage has no referrer, and so an empty answer.
		stale=$(for address in $(address_of Garbage); do
			MAY_BE_SILENT=yes "$JCOREADDR" refs -q "$out/core" "$address" --format json
		done | jq -s 'map(select(.approximate).target) | unique | length')
	fi
	jq -es --argjson virtual $(($1 >= 21)) --argjson stale "$stale" '
		map(select(.class | startswith("Graph$") and (contains("Lambda") | not)) | {(.class[6:]): .instances}) | add | debug
		== {Values: 1, Link: 100, InChain: 1, InInterpreter: 1, InCompiled: 1, InGlobal: 1, InLocal: 1, OnlySoft: 1}
			+ if $virtual == 1 then {InVirtual: 1} else {} end + if $stale > 0 then {Garbage: $stale} else {} end' "$out/live"
	path_to InCompiled | jq -es 'add | map([.root, .thread, .approximate]) == [["frame", "compiled", null]]'
	path_to InInterpreter | jq -es 'add | map([.root, .approximate]) == [["frame", true]]'
	path_to InChain | jq -e '.[-100:] | map(.field) == [range(100) | "next"] and .[0].class == "Graph$Link"'
	path_to OnlySoft | jq -e 'last | [.field, .strength] == ["referent", "soft"]'
	"$JCOREADDR" inspect "$out/core" "$values" --format json | jq -e ".header.hash == $hash"
}

# check_heap RELEASE COLLECTOR [JVM OPTIONS...]
check_heap() {
	graph_core "$@"
	check_dump
	check_roots "$1"
}

# check_keepers RELEASE COLLECTOR: what outlived a collection in corpus/java/Keepers.java has a root.
check_keepers() {
	use_jdk "$1"
	local options=(-Xcomp -XX:CompileCommand=quiet '-XX:CompileCommand=compileonly,Keepers$Plugin*::*') kept class
	(($1 < 21)) || options+=(--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED)
	make_core Keepers "-XX:+Use$2GC" -Xms96m -Xmn32m "${options[@]}"
	cd "$out" || return
	mapfile -t kept < <(jq -r .class truth.jsonl)
	((${#kept[@]} == ($1 < 21 ? 1 : 3)))
	"$JCOREADDR" histo core --live >live
	"$JCOREADDR" export hprof core -o dump.hprof
	read_dump dump.hprof "${kept[@]}" >seen
	for class in "${kept[@]}"; do
		grep -F "$class" live
		grep -E "^root ${class/\$/.} [0-9]+ " seen
		program=Keepers path_to "${class#*$}" | tee "${class#*$}" | jq -e 'length > 0 and all(.strength == null)'
	done
	jq -e '.[0] | [.root, .thread] == ["frame", "plugin"]' InRunningClass
	(($1 < 21)) || jq -e '.[-2].part == "hidden_class"' InHiddenClass
	program=Keepers path_to InFinalizer | jq -e 'last.strength == "final"'
	"$JCOREADDR" inspect core "$(mirror_of Keepers)" | grep -F '"a\"b\\n"'
}

# check_saved_registers RELEASE: an object that a compiled frame keeps in a register has that frame as an exact root.
check_saved_registers() {
	use_jdk "$1"
	make_core InRegister -XX:+UseSerialGC -Xbatch -XX:-TieredCompilation -XX:CompileCommand=quiet \
		'-XX:CompileCommand=dontinline,InRegister::*' -XX:CompileCommand=exclude,InRegister::{interpreted,finish,main}
	local class
	for class in OverInterpreted OverCompiled; do
		"$JCOREADDR" refs -q "$out/core" "$(program=InRegister address_of "$class")" --format json | tee /dev/stderr |
			jq -es --arg method "hold$class" 'map(select(.approximate | not) | [.root, .method]) == [["frame", $method]]'
	done
}
