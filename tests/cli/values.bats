#!/usr/bin/env bats
# What inspect shows of collections, exceptions and bytes; how an object is named; waste.
# tests/matrix/values.bats has other releases and collectors.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $out; $ is in class names

load values

check_names() {
	[[ $(inspect Contents.answer) == 'static answer = -42' ]]
	inspect Contents.nothing --format json | holds_to inspect | jq -e '.name == "nothing" and .value == null'
	[[ $(inspect Contents.registry.size) == 'size = 77' ]]
	[[ $(inspect Cafe.cups) == 'static cups = 3' ]]
	inspect Cafe.class | grep -Fx '  static cups = 3'
	"$JCOREADDR" refs "$out/core" Contents.bytes --format json | jq -es 'any(.field == "bytes" and .mirror_of == "Contents")'
	run -1 inspect Contents.nothing.more
	[[ $output == *'Contents.nothing is null' ]]
	run -1 "$JCOREADDR" refs "$out/core" Contents.answer
	[[ $output == *'is of type long'* ]]
	run -1 inspect Contents.absent
	[[ $output == *'Contents has no static field absent' ]]
	run -1 inspect Contnts.answer
	[[ $output == *'did you mean Contents?' ]]
	run -2 inspect 0xnothing

	run -1 inspect 'Contents$Twin.loaded'
	[[ $output == *'2 class loaders define'* ]]
	[[ $(inspect "$(grep -oP '0x\w+\.loaded(?= \(\S*AppClassLoader)' <<<"$output")") == 'static loaded = 2' ]]
}

check_forms() {
	inspect Contents.registry --limit 1 | sed -E 's/ @0x[0-9a-f]+//g; 2d' | diff - <(
		cat <<-'LINES'
			Contents$Registry size 2
			  java.lang.String "k74" => java.lang.Integer 2
			  ... and 1 more; see --limit
			  size = 77
			  table = java.lang.String "not the table"
		LINES
	)
	inspect Contents.registry --raw | grep -Fx '  loadFactor = 0.75'
	inspect Contents.bytes | tail -n +3 | diff - <(
		cat <<-'LINES'
			  text "GET /café HTTP/1.1\u000d\u000a\u0000"
			  0000  47 45 54 20 2f 63 61 66 c3 a9 20 48 54 54 50 2f
			  0010  31 2e 31 0d 0a 00
		LINES
	)

	# Without the keys that it adds, JSON is that of --raw.
	inspect Contents --depth 3 --limit 5 --format json >"$out/full" || (($? == 3))
	holds_to inspect <"$out/full" | jq -S 'walk(if type == "object" then
		del(.collection, .count, .entries, .found, .mismatch, .hex, .text, .message, .stack, .suppressed, .causes, .more_causes)
		| if .class == "byte[]" or (.class // "" | test("StringBu")) then del(.value, .cut) else . end else . end)' |
		diff - <(inspect Contents --depth 3 --limit 5 --format json --raw | jq -S .)
	jq -e '[.fields[] | {(.name): .value}] | add | .builder.value == "narrow" and (.bytes.hex | startswith("474554202f"))
		and (.throwables.elements[1] | .message == "outer" and .stack[0].method == "make"
			and [.causes[].message] == ["café", null] and [.suppressed[].message] == ["aside", "second"]
			and .suppressed[0].causes[0].class == "java.lang.IllegalStateException")' "$out/full"
}

@test "inspect shows what objects hold, by any of their names, and marks a broken collection" {
	check_contents 17 Serial
	check_names
	check_forms
	run -3 inspect Contents.broken --depth 1 --format json
	[[ $output == *'6 collections were being changed, or are damaged'* ]]
	grep '^{' <<<"$output" | jq -e '[.elements[] | select(.mismatch) | .found] | .[:5] == [3, 10, 2, 1, 3] and length == 6'
}

@test "waste finds what was planted, largest first" {
	check_waste 17 G1
	holds_to waste <"$out/waste" | jq -es 'map(.bytes) == (map(.bytes) | sort | reverse)
		and all(.what != "boxes" or (.class | test("Boolean|Byte") | not))'
	"$JCOREADDR" waste "$out/core" --limit 3 >"$out/text"
	grep -E '^ +[0-9]+ +200  sparse collections +java.util.LinkedHashMap in Wasteful.Holder.roomyMap, such as 0x' "$out/text"
	grep -E "^ +$(jq -s 'map(.bytes) | add' "$out/waste") +of [0-9]+ live bytes" "$out/text"
	[[ $("$JCOREADDR" waste "$out/core" --format csv | wc -l) == $(($(wc -l <"$out/waste") + 1)) ]]
}
