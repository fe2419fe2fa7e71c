# Makes cores of the corpus for bats tests, and checks them against their ground truth.
# shellcheck shell=bash

load "${BASH_SOURCE[0]%/*}/strict"

: "${TOP_SRCDIR:=$BATS_TEST_DIRNAME/../..}"
: "${TOP_BUILDDIR:=$TOP_SRCDIR/build}"
corpus=$TOP_SRCDIR/corpus
out=$BATS_TEST_TMPDIR/out

# Writing lib/modules is most of the cost of a core. The files that test how a core is written, and the
# matrix, take cores as the JVM would.
[[ $BATS_TEST_FILENAME == */@(matrix/*|dumps.bats|damage.bats|programs.bats) ]] || export LEAN_CORES=yes

# libc's debug file is the same for every core, and reading it is most of the cost of a small one. The files
# about native frames and real programs, and the matrix, do read it.
[[ $BATS_TEST_FILENAME == */@(matrix/*|dumps.bats|threads.bats|crash.bats|programs.bats) ]] ||
	export JCOREADDR_DEBUG_DIR=/nonexistent

# bats keeps the folders of all tests until the last has run, and cores are big.
teardown() {
	local status=0
	require_no_fault || status=1
	[[ ${BATS_TEST_COMPLETED-} ]] || head -n 40 "$out"/hs_err_pid*.log 2>/dev/null || true
	echo "To make the same random choices again: SEED=$SEED"
	if [[ -n ${KEEP_FAILED-} && ($status != 0 || -z ${BATS_TEST_COMPLETED-}) && -d $out ]]; then
		mkdir -p "$KEEP_FAILED"
		mv "$out" "$KEEP_FAILED/${BATS_TEST_DESCRIPTION//[^A-Za-z0-9]/_}"
	fi
	rm -rf "$out"
	return "$status"
}

# Skips the test for want of something that CI must have.
lacking() {
	[[ ${CI-} == true ]] || skip "$1"
	echo "$1" >&2
	return 1
}

need() {
	command -v "$1" >/dev/null || lacking "$1 is not installed"
}

# in_cpu_seconds LIMIT COMMAND...: a bound on work, which a busy machine does not bring nearer.
in_cpu_seconds() (
	ulimit -c 0 -t "$1"
	"${@:2}"
)

# holds_to SCHEMA: passes JSON Lines on, once they fit formats/schema/SCHEMA.json.
holds_to() {
	python3 -B "$TOP_SRCDIR/tests/cli/checker/schemas.py" "$1"
}

# use_jdk RELEASE: sets $home.
use_jdk() {
	home=$("$corpus/jdks" home "$1" 2>/dev/null) || lacking "JDK $1 is not installed"
	release_in_use=$1
}

# The JDK's tools run for seconds, in which C2 and a parallel collector cost more than they save.
brief_tool=(-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)

# javac ARGS...: of the JDK in use.
javac() {
	"$home/bin/javac" "${brief_tool[@]}" -proc:none "$@"
}

# make_core ARGS...: corpus/make-core on the JDK in use. $dump, $filter, $within, $timeout, $crash,
# $arenas, $library, $skip and the array $breaks set those options; $skip is evaluated for each core.
# With $arm set to a page size, the core is of that release on AArch64, whose JVM may also read the folder $share.
make_core() {
	local status=0 function stops=() passes=${skip:+$((skip))} machine=(--jdk "$home")
	[[ -z ${arm-} ]] || machine=(--jdk "$release_in_use" --arm "$arm" --share "$TOP_BUILDDIR" ${share:+--share "$share"})
	for function in ${breaks+"${breaks[@]}"}; do
		stops+=(--break "$function")
	done
	SEED=$RANDOM "$corpus/make-core" "${machine[@]}" ${dump:+--dump "$dump"} ${filter:+--filter "$filter"} ${arenas:+--arenas "$arenas"} \
		${within:+--within "$within"} ${breaks+--timeout 30} ${timeout:+--timeout "$timeout"} \
		${passes:+--skip "$passes"} ${crash:+--crash yes} ${library:+--library "$library"} \
		"${stops[@]}" "$out" "$@" || status=$?
	((status != 77)) || skip "this system cannot write ${dump:-such} cores"
	return "$status"
}

# A busy core may be partial, but a healthy one is never damaged.
check_no_damage() {
	local verdict
	verdict=$("$JCOREADDR" verify -q "$out/core") || (($? == 3))
	echo "$verdict"
	[[ $verdict == "no damage found;"* ]]
}

check_core() {
	check_no_damage
	python3 -B "$TOP_SRCDIR/tests/cli/checker" "$1" "$out"
}

# check_subject RELEASE COLLECTOR [JVM OPTIONS...] [-- code|census...]: the whole check of one core.
check_subject() {
	use_jdk "$1"
	# A fixed young generation and foreground compilation make the run repeatable.
	local steady=(-Xmn24m)
	case $2 in
	Shenandoah) steady=(-Dconcurrent=true -XX:ShenandoahLearningSteps=0) ;;
	# ZGC starts to collect once a tenth of the heap is used.
	Z) steady=(-Dconcurrent=true -XX:-ZProactive -Xmx1g) ;;
	esac
	# With an invariant TSC, the VM would set this flag after printing them all. JDK 9 and 10 lack it.
	[[ $1 == @(9|10) ]] || steady+=(-XX:-UseFastUnorderedTimeStamps)
	# G1 would choose this one after printing them all too.
	(($1 < 27)) || steady+=(-XX:MarkStackSizeMax=512m)
	make_core Subject -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions \
		"-XX:+Use$2GC" -Xms96m "${steady[@]}" -Xbatch -XX:+PrintFlagsFinal "${@:3}"
	check_core subject
}

# check_subject_and_code RELEASE COLLECTOR [JVM OPTIONS...]: check_subject, and all of the code cache.
check_subject_and_code() {
	# Without flushing, the versions that a higher tier replaced stay in the code cache.
	check_subject "$@" -XX:-MethodFlushing -XX:+PrintInterpreter \
		-XX:+LogCompilation -XX:LogFile=compilation.xml -- code
}

# make_busy_core RELEASE COLLECTOR MODE [JVM OPTIONS...]: a core of Busy, at $breaks if that is set,
# else at a random moment.
make_busy_core() {
	use_jdk "$1"
	local options=(-Xms48m -Xmx48m "-Xlog:gc,gc+start") within=${within-100}
	# JDK 8 promotes the Markers after 15 collections, whatever the options.
	[[ $1:$3 != 8:ygc ]] || within=30
	[[ -z ${breaks-} ]] || within=''
	(($1 > 8)) || options[2]=-XX:+PrintGC
	[[ $2 == Z || $2 == Shenandoah ]] || options+=(-Xmn12m)
	case $3 in
	gcloop) options+=(-XX:MarkSweepDeadRatio=0) ;;
	ygc) options+=(-XX:+NeverTenure -XX:SurvivorRatio=2 -XX:TargetSurvivorRatio=100) ;;
	unload) options+=(-XX:+ExplicitGCInvokesConcurrent -XX:MaxTenuringThreshold=0) ;;
	esac
	make_core Busy -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions \
		"-XX:+Use$2GC" "${options[@]}" "${@:4}" -- "$3"
}

# Holds the histogram of a core of Busy to the counts that the program knows, and sets $outcome:
# exact (exit 0), flagged (exact counts, exit 3) or short (too few in a compaction, exit 3).
check_known_counts() {
	local status=0 counts
	"$JCOREADDR" histo "$out/core" --format json >"$out/histo.jsonl" 2>"$out/stderr" || status=$?
	cat "$out/stderr"
	((status == 0)) || [[ $status == 3 && -s $out/stderr ]] || return
	counts=$(jq -rn --slurpfile histo "$out/histo.jsonl" '
		[inputs | select(.record == "known") | . as $known
		| [$histo[] | select(.class == $known.class)] as $rows
		| ([$rows[].instances] | add // 0) as $found | ([$rows[].bytes] | add // 0) as $bytes
		| if $found > .instances or $bytes != $found * .size then "wrong"
		  elif $found < .instances then "short" else "exact" end
		  + " \(.class): \($found) of \(.instances), \($bytes) bytes"] | sort[]' "$out/truth.jsonl")
	echo "$counts"
	case $status:${counts##*$'\n'} in
	0:exact*) outcome=exact ;;
	3:exact*) outcome=flagged ;;
	3:short*)
		outcome=short
		# The JVM's own log must show that its last collection was a full one.
		grep -q partial: "$out/stderr"
		tail -n 1 "$out/jvm.log" | grep Full
		;;
	*) return 1 ;;
	esac
}

# check_busy RELEASE COLLECTOR MODE [JVM OPTIONS...]: $TRIES cores of Busy, each with the known counts,
# and each passed to the function named by $also. The tally goes into the TAP stream.
check_busy() {
	local try outcome
	local -A tally=([exact]=0 [flagged]=0 [short]=0)
	for ((try = 1; try <= ${TRIES:-1}; try++)); do
		echo "try $try"
		make_busy_core "$@"
		check_known_counts
		check_no_damage
		"${also:-true}"
		tally[$outcome]=$((tally[$outcome] + 1))
	done
	echo "# tally: exact=${tally[exact]} flagged=${tally[flagged]} short=${tally[short]}" >&3
}

# vm_was JQ_CONDITION: proves that the JVM really ran in the mode that a test is about.
vm_was() {
	jq -en "inputs | select(.record == \"vm\") | $1" "$out/truth.jsonl"
}

# check_stopped RELEASE COLLECTOR copied|stealing|compacting [JVM OPTIONS...]: check_busy at a
# breakpoint in that phase of a collection.
check_stopped() {
	local breaks mode=ygc skip='RANDOM % 8' also=check_forwarding
	case $3:$2:$1 in
	copied:G1:8 | copied:Serial:* | copied:Parallel:*)
		breaks=(ReferenceProcessor::process_discovered_references)
		;;
	copied:G1:*) breaks=('G1\w+::post_evacuate_collection_set') ;;
	stealing:G1:*) breaks=(G1ParScanThreadState::steal_and_trim_queue) mode=alloc ;;
	compacting:G1:8) breaks=(CompactibleSpace::compact) ;;
	compacting:G1:*) breaks=(G1FullGCCompactTask::compact_region) ;;
	compacting:Parallel:*) breaks=(PSParallelCompact::fill_region) ;;
	# The compaction itself is inlined; this is the call that follows it.
	compacting:Serial:2[5-9]) breaks=(PreservedMarksSet::restore) ;;
	compacting:Serial:*) breaks=('(Compactible|Contiguous)Space::compact') ;;
	*) return 1 ;;
	esac
	[[ $3 != compacting ]] || mode=gcloop
	[[ $mode == ygc ]] || also=check_in_collection
	check_busy "$1" "$2" "$mode" "${@:4}"
}

check_in_collection() {
	"$JCOREADDR" info "$out/core" --format json >"$out/info.json" || (($? == 3))
	jq -e .in_collection "$out/info.json"
	# A pause leaves every Java thread where its stack can be walked.
	"$JCOREADDR" threads "$out/core" --format json |
		jq -es 'map(select(any(.frames[]; .method))) | length > 0 and all(.incomplete == null)'
}

# Every Marker has been copied. Probes the heap for old copies, and follows each to the new one.
check_forwarding() {
	local start end
	check_in_collection
	read -r start end < <(jq -r '.heap | "\(.start) \(.end)"' "$out/info.json")
	# shellcheck disable=SC2046
	printf '%#x\n' $(seq $((start)) 8192 $((end - 1))) | "$JCOREADDR" lookup "$out/core" --format json |
		grep '"forwarded"' >"$out/old.jsonl"
	jq -r .forwarded_to "$out/old.jsonl" | "$JCOREADDR" lookup "$out/core" --format json >"$out/new.jsonl" ||
		[[ $? == 3 && $outcome == flagged ]]
	jq -en --slurpfile old "$out/old.jsonl" --slurpfile new "$out/new.jsonl" '
		any($old[]; .class == "Busy$Marker")
		and [$old[] | ["object", .forwarded_to, .class]] == [$new[] | [.kind, .object, .class]]'
}

# Each parked virtual thread has its frames in a stack chunk.
check_stack_chunks() {
	jq -es 'map({(.class): .instances}) | add
		| .["jdk.internal.vm.StackChunk"] >= .["java.lang.VirtualThread"]' "$out/histo.jsonl"
}

# write_u32 CORE ADDRESS VALUE
write_u32() {
	python3 - "$@" <<-'PYTHON'
		import struct, subprocess, sys
		path, address, value = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
		for row in map(str.split, subprocess.check_output(["readelf", "-lW", path], text=True).splitlines()):
		    if row[:1] == ["LOAD"] and 0 <= address - int(row[2], 16) < int(row[4], 16):
		        with open(path, "r+b") as core:
		            core.seek(int(row[1], 16) + address - int(row[2], 16))
		            core.write(struct.pack("<I", value))
	PYTHON
}
