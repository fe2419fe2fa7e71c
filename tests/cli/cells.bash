# A core of corpus/trace/Cells.java, for tests that write their own traces of its addresses.
# shellcheck shell=bash disable=SC2154,SC2034 # corpus.bash sets $corpus and $out

# Exports $report, and each address that the program recorded under its label.
index_cells() {
	local label address
	"$corpus/make-core" "$BATS_FILE_TMPDIR" "$corpus/trace/Cells.java" -Xbatch
	export report=$BATS_FILE_TMPDIR/core.report
	"$JCOREADDR" "$BATS_FILE_TMPDIR/core" --report >/dev/null
	rm "$BATS_FILE_TMPDIR/core"
	while read -r label address; do
		export "$label=$address"
	done < <(jq -r '"\(.label) \(.address)"' "$BATS_FILE_TMPDIR/truth.jsonl")
	tid=$((tid))
}

setup_file() {
	index_cells
}

setup() {
	mkdir "$out"
	cd "$out" || return
}

# long_trace LINES: pinatrace lines over the heap, the stack and nowhere, in many blocks.
long_trace() {
	python3 -c '
import os, random, sys
lines, pc, *places = (int(word, 0) for word in sys.argv[1:])
choose = random.Random(os.environ["SEED"])
pcs = [hex(pc - back) + ": " + access for back in range(64) for access in "RRW"]
targets = [f" {place + offset:#x}\n" for place in places for offset in range(4096)]
sys.stdout.write("".join(map(str.__add__, choose.choices(pcs, k=lines), choose.choices(targets, k=lines))))' "$1" "$pc" "$left" "$element" "$stack" 16
}
