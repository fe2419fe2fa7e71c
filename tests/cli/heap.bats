#!/usr/bin/env bats
# inspect, refs, histo --live and export hprof: a sample of tests/matrix/heap.bats, and their options.
# shellcheck disable=SC2154,SC2016  # heap.bash sets $values; $ is in class names

load heap
load twin

@test "JDK 8, Parallel: heap dump and roots" { check_heap 8 Parallel; }
@test "JDK 25, ZGC: heap dump and roots" { check_heap 25 Z; }

@test "JDK 8, Serial: kept by the VM alone" { check_keepers 8 Serial; }
@test "JDK 25, Serial: kept by the VM alone" { check_keepers 25 Serial; }

@test "inspect shows values as Java would, and nothing raw" {
	graph_core 21 G1
	"$JCOREADDR" inspect "$out/core" "$(printf %x $((values + 21)))" --depth 1 --limit 3 >"$out/text"
	sed -E 's/ @0x[0-9a-f]+//' "$out/text" >"$out/plain"
	has_lines "$out/plain" <<-'LINES'
		Graph$Values
		  inherited = -7
		  flag = true
		  letter = 'é'
		  large = 9007199254740993
		  single = 0.1
		  real = -2.5e-300
		  undefined = NaN
		  latin = java.lang.String "café\u001b[2J"
		  wide = java.lang.String "世界 😀"
		  boxed = java.lang.Integer 123456
		  unit = java.util.concurrent.TimeUnit SECONDS
		  type = java.lang.Class Graph$Values
		  numbers = int[] length 3
		    [1] = -2
		    ... and 99997 more; see --limit
		    [1] = java.lang.String "second"
		  nothing = null
		  self = Graph$Values
	LINES
	grep -E "^  \([0-9]+ bytes, old; mark 0x[0-9a-f]+: monitor, age [0-9]+, hash $(printf %#x "$hash")\)$" "$out/text"

	"$JCOREADDR" inspect "$out/core" "$values" --depth 1 --format json | holds_to inspect |
		jq -e '[.fields[] | {(.name): .value}] | add | .wide.value == "世界 😀" and .numbers.elements == [1, -2, 3]
			and .undefined == "NaN" and .unit.value == "SECONDS" and .self.fields == null'
	"$JCOREADDR" refs "$out/core" "$values" --format json | holds_to refs >"$out/refs"
	jq -es 'map(.root // "\(.mirror_of // .class).\(.field)") | unique == ["Graph$Values.self", "Graph.values", "frame", "monitor"]' "$out/refs"
	mirror=$(jq -r 'select(.mirror_of).object' "$out/refs")
	"$JCOREADDR" inspect "$out/core" "$mirror" | grep -Fx '  static STATIC_NUMBER = -42'
	first_link=$("$JCOREADDR" inspect "$out/core" "$mirror" --format json | jq -r '.fields[] | select(.name == "chain").value.object')
	"$JCOREADDR" inspect "$out/core" "$first_link" --format json | jq -e '.header | .lock == "locked" and .age < 16 and .hash == null'

	run -0 "$JCOREADDR" refs "$out/core" "$(address_of InChain)" --path
	[[ ${lines[-2]} == '  ... 96 more such steps' && ${lines[-1]} == '  .next -> Graph$InChain @0x'* ]]
	path_to OnlyWeak | jq -e 'last.strength == "weak"'
	run -0 "$JCOREADDR" refs "$out/core" "$(address_of Garbage | sed -n 9p)" --path
	[[ $output == *'so it is garbage' ]]
	run -1 "$JCOREADDR" inspect "$out/core" 0x10
	[[ $output == *'not surely in an object: unmapped'* ]]
	run -1 "$JCOREADDR" inspect "$out/core" "$("$JCOREADDR" layout "$out/core" Graph | awk 'NR == 1 { print $NF }')"
	[[ $output == *'not surely in an object: klass of Graph '* ]]
}

@test "a dump has jhsdb's counts, goes to a pipe, and can be redacted" {
	home=$(JCOREADDR_JDKS=/nonexistent "$corpus/jdks" home 17 2>/dev/null) || lacking "JDK 17 is not in /usr/lib/jvm"
	make_core Graph -XX:+UseSerialGC -Xms96m -Xmn32m -Xshare:off
	cd "$out"
	"$home/bin/jhsdb" "${brief_tool[@]}" jmap --binaryheap --dumpfile theirs.hprof --exe "$home/bin/java" --core core
	"$JCOREADDR" export hprof core | cat >ours.hprof
	counts() { read_dump "$1" | sed 's/[+/]0x/ /' | grep -v ' 0$' | sort; }
	diff <(counts theirs.hprof) <(counts ours.hprof)

	"$JCOREADDR" export hprof core --redact -o redacted.hprof
	grep -qa 'second' ours.hprof
	[[ $(stat -c %s ours.hprof) == $(stat -c %s redacted.hprof) ]]
	read_dump redacted.hprof Graph 'Graph$Values' >seen
	has_lines seen <<-'LINES'
		static Graph.STATIC_NUMBER 0
		field Graph$Values.large 0
		field Graph$Values.numbers [0, 0, 0]
		field Graph$Values.many 100000 ending in 0
		field Graph$Values.latin [0, 0, 0, 0, 0, 0, 0, 0]
		field Graph$Values.self Graph$Values
	LINES
	run -1 bash -c 'trap "" XFSZ; ulimit -f 100; "$JCOREADDR" export hprof core -o half.hprof'
	[[ $output == *half.hprof* && ! -e half.hprof ]]
}

@test "a damaged reference is null and counted, and what it kept is not dropped" {
	graph_core 17 Serial
	cd "$out"
	link=$(path_to InChain | jq -r '.[-50].object')
	offset=$("$JCOREADDR" layout core 'Graph$Link' --format json | jq '.fields[0].offset')
	write_u32 core $((link + offset)) $((link + offset - 4))
	run -3 "$JCOREADDR" export hprof core -o dump.hprof
	[[ $output == *' 1 references lead to no object'* ]]
	read_dump dump.hprof 'Graph$Link' 'Graph$InChain' >seen
	[[ $(grep -cFx 'field Graph$Link.next 0' seen) == 1 ]]
	grep -E '^root Graph.InChain [0-9]+ unknown' seen
	run -3 "$JCOREADDR" refs core "$(address_of InChain)" --path
	[[ $output == *' 1 references lead to no object'* && $output != *garbage* ]]
	run -3 "$JCOREADDR" inspect core "$link"
	[[ $output == *'next = ? (the reference leads to no object)'* ]]
}

@test "a dump of a deep stack takes time in proportion to its depth" {
	use_jdk 21
	make_core Deep -Xint -Xss64m -XX:+UseSerialGC -- 200000
	# With a search of the stack for each root, this would take a quarter of an hour.
	in_cpu_seconds 100 "$JCOREADDR" export hprof "$out/core" -o "$out/deep.hprof"
	(($(stat -c %s "$out/deep.hprof") > 200000 * 16))
}
