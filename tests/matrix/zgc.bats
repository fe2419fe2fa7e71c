#!/usr/bin/env bats
# Both kinds of ZGC in every release: at rest, at a random moment, and stopped in a relocation.
# shellcheck disable=SC2154 # corpus.bash sets out

load ../cli/corpus

# gcore would write out the terabytes that ZGC reserves.
export dump=kernel

# ZGC starts to collect once a tenth of the heap is used. Subject's big array gets a large page in
# a heap of 768 MB, and lies in a medium page from 1 GB on.
large=-Xmx768m medium=-Xmx1g

# check_relocating RELEASE X|Z [JVM OPTIONS...]: check_busy once a page has been copied. The letter
# is the first of the collector's class names.
check_relocating() {
	# shellcheck disable=SC2034 # read by make_core
	local breaks=("$2Relocate::relocate" "$2Forwarding::release_page")
	also=check_old_copies check_busy "$1" Z gcloop -XX:ZFragmentationLimit=0 "${@:3}"
}

# As check_relocating, once a page has been compacted within itself.
check_compacted() {
	# shellcheck disable=SC2034 # read by make_core
	local breaks=("$2Forwarding::(in_place_relocation_)?claim_page" "$2Forwarding::release_page")
	check_busy "$1" Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace "${@:3}"
}

# ask COMMAND [ARGS...]: JSON about the core, which may be partial.
ask() {
	"$JCOREADDR" "$1" "$out/core" "${@:2}" --format json || (($? == 3))
}

# Probes the pages for old copies, and follows each to the new one.
check_old_copies() {
	local start end
	grep -q "in the middle of a collection" "$out/stderr"
	ask info | jq -r '.heap.spaces[].ranges[] | "\(.start) \(.end)"' | while read -r start end; do
		seq $((start)) 512 $((end - 1)) | xargs printf '%#x\n'
	done | ask lookup | grep '"forwarded"' >"$out/old.jsonl"
	jq -r .forwarded_to "$out/old.jsonl" | ask lookup >"$out/new.jsonl"
	jq -en --slurpfile old "$out/old.jsonl" --slurpfile new "$out/new.jsonl" '
		[$old[] | ["object", .forwarded_to, .class]] == [$new[] | [.kind, .object, .class]]'
}

# The core's segments tell where the three views are.
check_views() {
	local marker view views
	marker=$(ask objects "Busy\$Marker" | jq -rs '.[0].address')
	mapfile -t views < <(readelf -lW "$out/core" | awk '$3 ~ /^0x0000(04|08|10|20|40)0000000000$/ { print $3 }')
	((${#views[@]} == 3))
	for view in "${views[@]}"; do
		printf '%#x\n' $((view + marker - views[2])) | ask lookup |
			jq -e '.kind == "object" and .class == "Busy$Marker" and .offset == 0'
	done
}

@test "JDK 17, ZGC: every view of the heap" { also=check_views check_busy 17 Z ygc; }

@test "JDK 17, ZGC" { check_subject 17 Z "$large"; }
@test "JDK 20, ZGC" { check_subject 20 Z "$large"; }
@test "JDK 21, ZGC" { check_subject 21 Z "$large"; }
@test "JDK 21, generational ZGC" { check_subject 21 Z "$large" -XX:+ZGenerational; }
@test "JDK 22, ZGC" { check_subject 22 Z "$large"; }
@test "JDK 22, generational ZGC" { check_subject 22 Z "$large" -XX:+ZGenerational; }
@test "JDK 23, ZGC" { check_subject 23 Z "$large" -XX:-ZGenerational; }
@test "JDK 23, generational ZGC" { check_subject 23 Z "$large"; }
@test "JDK 24, generational ZGC" { check_subject 24 Z "$large"; }
@test "JDK 25, generational ZGC" { check_subject 25 Z "$large"; }
@test "JDK 26, generational ZGC" { check_subject 26 Z "$large"; }
@test "JDK 27, generational ZGC" { check_subject 27 Z "$large"; }

@test "JDK 17, ZGC: medium pages" { check_subject 17 Z "$medium"; }
@test "JDK 17, ZGC: allocating" { check_busy 17 Z alloc; }
@test "JDK 17, ZGC: allocating in medium pages" { check_busy 17 Z alloc -Xmx256m; }
@test "JDK 17, ZGC: full collections" { check_busy 17 Z gcloop; }
@test "JDK 17, ZGC: steady garbage" { check_busy 17 Z ygc; }
@test "JDK 17, ZGC: unloaded classes" { check_busy 17 Z unload; }
@test "JDK 17, ZGC: stopped after copying" { check_relocating 17 Z; }
@test "JDK 17, ZGC: stopped in place" { check_compacted 17 Z; }
@test "JDK 17, ZGC: relocating in place" { check_busy 17 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace; }

@test "JDK 21, ZGC: medium pages" { check_subject 21 Z "$medium"; }
@test "JDK 21, ZGC: allocating" { check_busy 21 Z alloc; }
@test "JDK 21, ZGC: allocating in medium pages" { check_busy 21 Z alloc -Xmx256m; }
@test "JDK 21, ZGC: full collections" { check_busy 21 Z gcloop; }
@test "JDK 21, ZGC: steady garbage" { check_busy 21 Z ygc; }
@test "JDK 21, ZGC: unloaded classes" { check_busy 21 Z unload; }
@test "JDK 21, ZGC: virtual threads" { check_busy 21 Z virtual; }
@test "JDK 21, ZGC: stopped after copying" { check_relocating 21 X; }
@test "JDK 21, ZGC: stopped in place" { check_compacted 21 X; }
@test "JDK 21, ZGC: relocating in place" { check_busy 21 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace; }

@test "JDK 21, generational ZGC: medium pages" { check_subject 21 Z "$medium" -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: allocating" { check_busy 21 Z alloc -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: allocating in medium pages" { check_busy 21 Z alloc -Xmx256m -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: full collections" { check_busy 21 Z gcloop -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: steady garbage" { check_busy 21 Z ygc -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: unloaded classes" { check_busy 21 Z unload -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: virtual threads" { check_busy 21 Z virtual -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: stopped after copying" { check_relocating 21 Z -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: stopped in place" { check_compacted 21 Z -XX:+ZGenerational; }
@test "JDK 21, generational ZGC: relocating in place" { check_busy 21 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace -XX:+ZGenerational; }

@test "JDK 25, generational ZGC: medium pages" { check_subject 25 Z "$medium"; }
@test "JDK 25, generational ZGC: allocating" { check_busy 25 Z alloc; }
@test "JDK 25, generational ZGC: allocating in medium pages" { check_busy 25 Z alloc -Xmx256m; }
@test "JDK 25, generational ZGC: full collections" { check_busy 25 Z gcloop; }
@test "JDK 25, generational ZGC: steady garbage" { check_busy 25 Z ygc; }
@test "JDK 25, generational ZGC: unloaded classes" { check_busy 25 Z unload; }
@test "JDK 25, generational ZGC: virtual threads" { check_busy 25 Z virtual; }
@test "JDK 25, generational ZGC: stopped after copying" { check_relocating 25 Z; }
@test "JDK 25, generational ZGC: stopped in place" { check_compacted 25 Z; }
@test "JDK 25, generational ZGC: relocating in place" { check_busy 25 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace; }

@test "JDK 26, generational ZGC: medium pages" { check_subject 26 Z "$medium"; }
@test "JDK 26, generational ZGC: allocating" { check_busy 26 Z alloc; }
@test "JDK 26, generational ZGC: allocating in medium pages" { check_busy 26 Z alloc -Xmx256m; }
@test "JDK 26, generational ZGC: full collections" { check_busy 26 Z gcloop; }
@test "JDK 26, generational ZGC: steady garbage" { check_busy 26 Z ygc; }
@test "JDK 26, generational ZGC: unloaded classes" { check_busy 26 Z unload; }
@test "JDK 26, generational ZGC: virtual threads" { check_busy 26 Z virtual; }
@test "JDK 26, generational ZGC: stopped after copying" { check_relocating 26 Z; }
@test "JDK 26, generational ZGC: stopped in place" { check_compacted 26 Z; }
@test "JDK 26, generational ZGC: relocating in place" { check_busy 26 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace; }

@test "JDK 27, generational ZGC: medium pages" { check_subject 27 Z "$medium"; }
@test "JDK 27, generational ZGC: allocating" { check_busy 27 Z alloc; }
@test "JDK 27, generational ZGC: allocating in medium pages" { check_busy 27 Z alloc -Xmx256m; }
@test "JDK 27, generational ZGC: full collections" { check_busy 27 Z gcloop; }
@test "JDK 27, generational ZGC: steady garbage" { check_busy 27 Z ygc; }
@test "JDK 27, generational ZGC: unloaded classes" { check_busy 27 Z unload; }
@test "JDK 27, generational ZGC: virtual threads" { check_busy 27 Z virtual; }
@test "JDK 27, generational ZGC: stopped after copying" { check_relocating 27 Z; }
@test "JDK 27, generational ZGC: stopped in place" { check_compacted 27 Z; }
@test "JDK 27, generational ZGC: relocating in place" { check_busy 27 Z gcloop -XX:ZFragmentationLimit=0 -XX:+ZStressRelocateInPlace; }
