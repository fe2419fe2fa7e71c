#!/usr/bin/env bats
# `memory`, and the names of chunks and buffers. tests/matrix/memory.bats has other JVMs and leaks.
# shellcheck disable=SC2154 # corpus.bash and bats set $corpus, $out and $stderr

load memory

# 70 MiB of small chunks make an arena of two heaps.
setup_file() {
	export jvm=$BATS_FILE_TMPDIR/jvm
	"$corpus/make-core" --arenas 8 "$jvm" "$corpus/memory/Native.java" -XX:+UseG1GC -Xmn24m \
		-XX:NativeMemoryTracking=summary -- unsafe 70
	"$JCOREADDR" "$jvm/core" --report >/dev/null
}

teardown_file() {
	rm -f "$jvm/core"
}

setup() {
	mkdir "$out"
	cd "$out" || return
}

# points LABEL: the addresses that the JVM recorded under it.
points() {
	jq -r "select(.label == \"$1\").address" "$jvm/truth.jsonl"
}

@test "the totals, chunks and buffers are those of mallinfo2, the buffer pools and jcmd" {
	holds_to_truth "$jvm"
	holds_to_truth "$jvm" "$jvm/core.report"
}

@test "the first lines name a leak through malloc, and the size that leaks" {
	run -0 "$JCOREADDR" memory "$jvm/core.report"
	[[ ${lines[0]} == *" MiB is malloc_used, in "* ]]
	# Tracking adds 18 bytes to each of the 18,351 allocations of 4,000.
	[[ ${lines[1]} == *" in 1835"?" chunks of 4024 bytes." ]]
	[[ $output == *"native memory tracking"*"Java Heap"* ]]
}

@test "its records fit their schemas, and what is not known is null" {
	"$JCOREADDR" memory "$jvm/core.report" --format json | holds_to memory |
		jq -e 'select(.category == "mapped_files") | has("used") and .used == null'
	"$JCOREADDR" memory "$jvm/core.report" --nmt --format json | holds_to memory >/dev/null
	jq -r 'select(.expect).address' "$jvm/truth.jsonl" | "$JCOREADDR" lookup "$jvm/core.report" --format json |
		holds_to address >/dev/null
	run -0 "$JCOREADDR" memory "$jvm/core.report" --format csv
	[[ ${lines[0]} == category,reserved,committed,used,count,cached,status,reason ]]
	[[ ${lines[-1]} =~ ^mapped_files,[0-9]+,[0-9]+,,,,exact,$ ]]
}

@test "in a trace, a chunk or a buffer is approximate" {
	local buffer chunk
	buffer=$(points buffer | sed -n 2p) chunk=$(points "used chunk" | sed -n 1p)
	printf '0x1: W %s\n' "$buffer" "$chunk" >trace
	run -0 --separate-stderr "$JCOREADDR" annotate "$jvm/core.report" trace
	[[ ${lines[0]} == *"~direct buffer of java.nio.DirectByteBuffer @0x"*" +999"* ]]
	[[ ${lines[1]} == *"~malloc chunk"* ]]
	"$JCOREADDR" annotate "$jvm/core.report" trace --format json |
		jq -es 'map(.data | [.status, .what, .offset]) ==
			[["approximate", "direct_buffer", 999], ["approximate", "malloc_used", 0]]'
	"$JCOREADDR" profile "$jvm/core.report" trace --format json |
		jq -es 'map([.what, .approximate]) | sort == [["direct_buffer", 1], ["malloc_used", 1]]'
}

@test "an overwritten header makes its heap unknown, and the totals still add up" {
	local chunk header
	chunk=$(points "used chunk" | sed -n 1p)
	printf -v header 0x%x $((chunk - 8))
	cp "$jvm/core" core
	overwrite core "$header" 0x4141414141414141
	"$JCOREADDR" lookup core "$chunk" --format json |
		jq -e --arg header "$header" '.status == "unknown" and (.reason | endswith($header))'
	run -3 --separate-stderr "$JCOREADDR" memory core --format json
	[[ $stderr == *"malloc_unknown: "*"$header"* ]]
	jq -es '.[] | select(.category == "malloc_used").status == "approximate"' <<<"$output"
	diff <(jq -s 'map(.reserved) | add' <<<"$output") \
		<("$JCOREADDR" memory "$jvm/core.report" --format json | jq -s 'map(.reserved) | add')
}

@test "after a write to freed chunks, none of them is said to be surely in use" {
	local chunk
	cp "$jvm/core" core
	# The first ones went to the thread's cache, and the last ones to a fast bin.
	for chunk in $(points "freed chunk" | sed -n '5p;19p'); do
		overwrite core $((chunk - 8)) 0x4141414141414141
	done
	points "freed chunk" | "$JCOREADDR" lookup core --format json |
		jq -es 'all(.what == "malloc_free" or .status == "approximate") and any(.status == "approximate")'
	category malloc_used core | jq -e '.status == "approximate"'
}

@test "in a core that is cut before its stacks, their total is approximate" {
	head -c 1M "$jvm/core" >core
	category thread_stacks core | jq -e '.status == "approximate" and .count > 1'
}

@test "the account is not given for an epoch" {
	run -2 "$JCOREADDR" memory "$jvm/core.report" --epoch 0
	[[ $output == *"--epoch does not apply"* ]]
}

@test "an index of an earlier release says that it has no account" {
	run -1 "$JCOREADDR" memory "$TOP_SRCDIR/tests/fixtures/v2/crash.jcx.xz"
	[[ $output == *"no account of the process's memory"* ]]
}
