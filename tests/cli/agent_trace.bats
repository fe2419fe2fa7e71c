#!/usr/bin/env bats
# Traces of JVMs that ran with the agent. tests/matrix/agent.bats has the other releases and collectors.
# shellcheck disable=SC2154,SC2016 # the helpers set $java, $agent and others; $ is in class names

load corpus
load twin
load tracing
load agent

@test "JDK 8, Parallel: objects that move and die in a trace" { check_moves 8 Parallel; }
@test "JDK 17, G1: objects that move and die in a trace" { check_moves 17 G1; }
@test "JDK 25, Serial: code that is replaced in a trace" { check_reuse 25 Serial; }

# window FIRST_LINE: the trace's header, and all from that line on.
window() {
	echo pc,access,size,addr,thread
	lz4 -dc <trace | tail -n "+$1"
}

@test "markers place a whole trace or a window, and the collector's accesses are its own" {
	trace 21 Serial Moves
	check_writes_of_moves
	profile --by kind | jq -e '(map(.actor) | unique) == [null, "agent", "collector"]
		and all(.kind != "object" or .actor == null)'
	"$JCOREADDR" annotate run.jcs trace --class 'Moves$Survivor' --format json |
		jq -r 'select(.access == "W" and .data.field == "count") | .line' >lines
	# From the second write of the second round, in a pipe.
	window "$(sed -n 102p lines)" | "$JCOREADDR" profile run.jcs --format json |
		jq -es 'map(select(.class == "Moves$Survivor" and .field == "count") | .writes) == [299]'
	{ window "$(sed -n 102p lines)" || true; } | head -n "$(($(sed -n 150p lines) - $(sed -n 102p lines) + 2))" >part
	mv part trace
	run -1 "$JCOREADDR" profile run.jcs trace
	[[ $output == *--epoch* ]]
	profile --epoch 2 --class 'Moves$Survivor' | jq -e 'map(.writes) | add == 49'
}

@test "timestamps place a sampled trace" {
	need_perf page-faults
	plan_java 17 Serial
	perf record -q -N -m 2M -e page-faults -c 1 -d -k CLOCK_MONOTONIC -- "${java[@]}" Moves >stdout
	perf script -i perf.data --ns -F comm,tid,time,event,addr,ip >trace
	"$JCOREADDR" annotate run.jcs trace --format json >annotated
	# The stores to the markers fault too, in each of the six epochs.
	jq -es 'map(select(.data.what == "epoch_marker")) | group_by(.epoch) | length == 6' annotated
	jq -es 'any(.data.class == "long[]" and .epoch == 1)' annotated
}

@test "a trace of another run is refused, though its addresses are the same" {
	cat >Brief.java <<-'JAVA'
		public class Brief {
		    public static void main(String[] args) throws Exception {
		        new java.io.File("go").createNewFile();
		    }
		}
	JAVA
	use_jdk 17
	javac -d "$BATS_FILE_TMPDIR" Brief.java
	trace 17 Serial -Xint Brief
	mv run.jcs first.jcs
	rm go
	trace 17 Serial -Xint Brief
	"$JCOREADDR" profile run.jcs trace >/dev/null
	# Without the threads, only the run's signature can tell.
	lz4 -dc <trace | cut -d , -f 1-4 >anonymous
	run -1 --separate-stderr "$JCOREADDR" profile first.jcs anonymous
	[[ -z $output && $stderr == *"another run"* ]]
}

@test "a clock that does not fit the run is refused" {
	local start address
	start=$(python3 -c 'import time; print(time.monotonic_ns())')
	record 17 Serial Moves
	address=$(printed survivor 3)
	printf 'time,access,addr\n%s,W,%s\n' $((3 * start)) "$address" >cycles
	run -1 --separate-stderr "$JCOREADDR" profile run.jcs cycles
	[[ -z $output && $stderr == *CLOCK_MONOTONIC* ]]
}
