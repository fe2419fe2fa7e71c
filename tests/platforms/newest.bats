#!/usr/bin/env bats
# JDK 26 and 27, a release that is newer than any known, and tables that lack an entry.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $corpus and $out; $ is in class names

load ../cli/crash
load ../cli/entries

@test "JDK 26, G1" { check_subject 26 G1; }
@test "JDK 27, Parallel" { check_subject_and_code 27 Parallel; }
@test "JDK 28, G1" { check_subject 28 G1; }

@test "JDK 27, G1: stacks and locks, and the names of archived lambdas" {
	check_stacks 27 G1
	# As in jcmd's GC.class_histogram.
	"$JCOREADDR" histo "$out/core" --format json |
		jq -es 'map(.class) | any(test("Lambda/0x8[0-9a-f]{8}$")) and all(contains("+0x") | not)'
}

@test "JDK 27, generational ZGC: stopped in place" {
	# shellcheck disable=SC2034 # read by make_core
	local breaks=(ZForwarding::in_place_relocation_claim_page ZForwarding::release_page)
	dump=kernel check_busy 27 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace
}

@test "JDK 27, Parallel: a young collection before any full one is no compaction" {
	# shellcheck disable=SC2034 # read by make_core
	local breaks=(PSPromotionManager::pre_scavenge)
	make_busy_core 27 Parallel ygc -XX:-UseCompactObjectHeaders
	check_known_counts
	[[ $outcome == exact ]]
	check_in_collection
}

@test "JDK 26, G1: both card tables, from a core and from its log" {
	local table start end base input
	crash_core 26 jni
	mv "$out/hs_err.log" "$out/the.log"
	for table in Card Refinement; do
		read -r start end base < <(grep "^ *$table table byte_map:" "$out/the.log" | grep -o '0x\w*' | xargs)
		for input in core the.log; do
			printf '%#x\n' "$start" $((end - 1)) | "$JCOREADDR" lookup "$out/$input" --format json |
				jq -r '"\(.what) \(.covers.start)"' |
				diff - <(printf 'card_table %#x\n' $(((start - base) * 512)) $(((end - 1 - base) * 512)))
		done
	done
}

# member_of LABEL: what `inspect` says of an object that the program recorded.
member_of() {
	"$JCOREADDR" inspect "$out/core" "$(jq -r "select(.label == \"$1\").address" "$out/truth.jsonl")"
}

@test "JDK 28, G1: flat values are counted, and marked as not decoded" {
	use_jdk 28
	make_core "$corpus/hosts/Flat.java" -XX:+UseG1GC --enable-preview
	run -3 "$JCOREADDR" histo "$out/core"
	[[ $output == *"stored flat"* && $output =~ \ 1000\ +[0-9]+\ +Flat\$Holder$'\n' ]]
	[[ $output != *"could not"* ]]
	run -3 member_of holder
	[[ $output == *'plain = 42'* && $output == *'boxed = ? (flat'* && $output == *'"held"'* ]]
	run -3 member_of boxes
	[[ $output == *"[0] = ? (flat values are not decoded)"* ]]
	check_no_damage
}

@test "JDK 27, generational ZGC: an entry of the collector hidden" { check_hidden_entries 27 Z 0 ZPage::_top; }

@test "JDK 27, G1: some entries hidden" {
	check_hidden_entries 27 G1 6 InstanceKlass::_access_flags Klass::_name Klass::_java_mirror \
		MetaspaceObj::_aot_metaspace_top ThreadLocalAllocBuffer::_top nmethod::_immutable_data \
		markWord::marked_value+
}
