# Cores of corpus/memory/Native.java, held to what its JVM said of its own memory.
# shellcheck shell=bash disable=SC2154 # corpus.bash sets $corpus and $out

load "${BASH_SOURCE[0]%/*}/corpus"

# make_native COLLECTOR [JVM OPTIONS...] [-- LEAK MIB]: on the JDK in use.
make_native() {
	# No collection may run once the program has recorded addresses.
	local steady=(-Xmn24m)
	[[ $1 != @(Z|Shenandoah) ]] || steady=(-Xmx1g)
	arenas=${arenas:-8} make_core "$corpus/memory/Native.java" -XX:+UnlockExperimentalVMOptions "-XX:+Use$1GC" \
		"${steady[@]}" "${@:2}"
}

# holds_to_truth FOLDER [INPUT]
holds_to_truth() {
	python3 -B "$TOP_SRCDIR/tests/cli/check_memory.py" "$@"
}

# check_memory RELEASE COLLECTOR [JVM OPTIONS...] [-- LEAK MIB]
check_memory() {
	use_jdk "$1"
	make_native "$2" -XX:NativeMemoryTracking=summary "${@:3}"
	holds_to_truth "$out"
}

# category NAME INPUT: prints that record of `memory`, even if the result is partial.
category() {
	{ "$JCOREADDR" memory "$2" --format json || (($? == 3)); } | jq -c "select(.category == \"$1\")"
}

# overwrite CORE ADDRESS VALUE: changes a word of the process's memory.
overwrite() {
	python3 - "$@" <<-'PYTHON'
		import struct, sys
		address, value = (int(number, 0) for number in sys.argv[2:])
		with open(sys.argv[1], "r+b") as core:
		    table, count = struct.unpack("<32xQ16xH", core.read(58))
		    core.seek(table)
		    place, = (offset + address - start for kind, offset, start, held
		              in struct.iter_unpack("<I4xQQ8xQ16x", core.read(56 * count))
		              if kind == 1 and start <= address < start + held)
		    core.seek(place)
		    core.write(struct.pack("<Q", value))
	PYTHON
}
