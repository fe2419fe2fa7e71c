#!/usr/bin/env bats
# Cores that are compressed or come through a pipe.
# shellcheck disable=SC2154 # corpus.bash and bats set $corpus, $out and $stderr

load corpus

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export core=$PWD/core
	# The filter leaves out the JDK's own files, which are most of a core and slow to compress.
	"$corpus/make-core" --filter 0x33 . Demo -XX:+UseSerialGC -Xmx16m
	field=$(jq -rn 'first(inputs | .address // empty)' truth.jsonl)
	export field
	"$JCOREADDR" histo "$core" >expected
	# The names tell nothing: only the magic bytes do.
	lz4 -qB5 <core >a # blocks of 256 KiB, as systemd writes them
	zstd -q1 <core >b
	gzip -1 <core >c
	xz -0 -T2 <core >d
}

teardown_file() {
	rm -f "$core" "$BATS_FILE_TMPDIR"/[a-d]
}

setup() {
	export TMPDIR=$out/tmp
	mkdir -p "$TMPDIR"
	cd "$BATS_FILE_TMPDIR" || return
}

@test "each compression gives the plain core's answers, from a file or a pipe" {
	local file
	for file in a b c d; do
		"$JCOREADDR" histo "$file" | cmp - expected
	done
	"$JCOREADDR" histo - < <(cat b) | cmp - expected
	"$JCOREADDR" histo <(cat core) | cmp - expected
	lz4 -ql <core | "$JCOREADDR" histo - | cmp - expected
	[[ -z $(ls -A "$TMPDIR") ]]
}

@test "a stream of several frames is read to its end" {
	local tool
	for tool in lz4 zstd; do
		{ head -c 5000001 core | "$tool" -q; tail -c +5000002 core | "$tool" -q1; } |
			"$JCOREADDR" histo - | cmp - expected
	done
}

@test "a cut stream is reported, and its start is used" {
	local file
	for file in a b c d; do
		head -c -100 "$file" >"$out/cut"
		run -3 --separate-stderr "$JCOREADDR" lookup "$out/cut" "$field"
		[[ $stderr == *"stream is cut short"* && $output == *"Demo\$Account.balance"* ]]
	done
}

@test "a corrupt stream is never passed as good" {
	local file
	for file in a b c d; do
		cp "$file" "$out/bad"
		printf 'corruption' | dd of="$out/bad" bs=1 conv=notrunc status=none \
			seek=$(($(stat -c %s "$file") - 2000))
		run --separate-stderr "$JCOREADDR" histo "$out/bad"
		[[ $status == [13] && $stderr == *"stream is c"@(orrupt|ut short)* ]]
	done
}

@test "the unpacked file is sparse, and is gone even after SIGKILL" {
	mkfifo "$out/pipe"
	# The shell opens the pipe too, so that a program which never does cannot make the test hang.
	# shellcheck disable=SC2094
	"$UNWATCHED" histo "$out/pipe" <"$out/pipe" 3>&- &
	local pid=$! writer file size blocks
	exec {writer}>"$out/pipe"
	cat b >&"$writer"
	file=$(find "/proc/$pid/fd" -lname "$TMPDIR/*")
	read -r size blocks < <(stat -Lc '%s %b' "$file")
	((blocks * 512 < size * 9 / 10))
	kill -KILL "$pid"
	wait "$pid" || (($? == 137))
	exec {writer}>&-
	[[ -z $(ls -A "$TMPDIR") ]]
}

@test "an endless stream that is no core is refused at once" {
	run -1 timeout 20 "$JCOREADDR" info - < <(yes | zstd -q)
	[[ $output == *"not an ELF"* ]]
}

@test "a folder with no room for the core is named" {
	TMPDIR=$out/missing run -1 "$JCOREADDR" info b
	[[ $output == *"cannot unpack it in $out/missing"*TMPDIR* ]]
}
