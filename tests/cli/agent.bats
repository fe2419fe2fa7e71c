#!/usr/bin/env bats
# The agent in real JVMs. tests/matrix/agent.bats has the other releases and collectors.
# shellcheck disable=SC2154,SC2016 # the helpers set $java, $agent and others; $ is in class names

load corpus
load twin
load agent

@test "JDK 11, G1: core with a sidecar" { check_joined 11 G1; }
@test "JDK 21, ZGC: the agent records only code" { check_code_only 21 Z; }

@test "a core taken before the agent has written its latest record is still of the same epoch" {
	need gdb
	# shellcheck disable=SC2034 # make_core reads it
	local breaks=(begin_epoch sidecar_flush)
	library=${agent##*/} check_joined 17 Serial -Xint -Dthreads=true
	cell_at "$after" cell core --sidecar run.jcs --epoch 1
}

@test "addressOf is right in every pointer mode" {
	check_joined 17 Serial -XX:-UseCompressedOops
	check_joined 21 Parallel -XX:HeapBaseMinAddress=64g
	check_joined 25 Serial -XX:HeapBaseMinAddress=16g -XX:+UseCompactObjectHeaders
}

@test "info lists where a watched object lay, and the report of a sidecar keeps it" {
	record 25 G1 Moves
	local round
	for round in 0 1 2 3; do
		printf '%s %d %s\n' survivor $((round + 1)) "$(printed survivor $round)" \
			mortal $((round + 1)) "$(printed mortal $round)"
	done | sort >expected
	"$JCOREADDR" run.jcs --report
	rm run.jcs
	"$JCOREADDR" run.jcs.report --format json | holds_to info |
		jq -r '.watched[] | .label as $name | .places[] | select(.epoch < 5) | "\($name) \(.epoch) \(.address)"' |
		sort | diff expected -
	"$JCOREADDR" lookup run.jcs.report --epoch 2 "$(printed mortal 1)" --format json | holds_to address |
		jq -e '.class == "Moves$Mortal" and .label == "mortal"'
	[[ $("$JCOREADDR" objects run.jcs.report 'Moves$Mortal' --epoch 2 --format json | wc -l) == 10 ]]
	MAY_BE_SILENT=yes run -0 --separate-stderr "$JCOREADDR" objects run.jcs.report 'Moves$Mortal' --format json
	[[ -z $output ]]
}

@test "a sidecar is LZ4 frames, and holds no field value" {
	record 17 Serial Moves
	lz4 -dc <run.jcs >content
	grep -aqF 'Moves$Survivor' content
	run -1 grep -aq __TERCES content
}

@test "Epsilon's heap is recorded at exit" {
	record 17 Epsilon -XX:-TieredCompilation Reuse
	"$JCOREADDR" objects run.jcs 'Reuse$Second' --format json | jq -es 'length == 1'
}

# hang RELEASE COLLECTOR: starts Moves, which waits in its last round until $input is closed.
hang() {
	plan_java "$1" "$2"
	mkfifo input
	"${java[@]}" Moves hang <input >stdout 3>&- &
	pid=$!
	exec {input}>input
	until grep -q hanging stdout; do
		kill -0 "$pid"
		sleep 0.05
	done
}

# mortal_in ROUND [SIDECAR]: its class, or the reason why that is unknown.
mortal_in() {
	{ "$JCOREADDR" lookup "${2:-run.jcs}" --epoch $(($1 + 1)) "$(printed mortal "$1")" --format json || (($? == 3)); } |
		jq -r '.class // .reason' | tee /dev/stderr
}

@test "after kill -9, a cut or damage, a sidecar opens up to its last whole frame" {
	hang 21 G1
	kill -KILL "$pid"
	wait "$pid" || true
	[[ $(mortal_in 2) == 'Moves$Mortal' && $(mortal_in 3) == *"recording ends"* ]]
	head -c -5 run.jcs >short
	run -3 "$JCOREADDR" short --epoch 1
	[[ $output == *"cut"* && $(mortal_in 0 short) == 'Moves$Mortal' ]]
	{ head -c -20 run.jcs && printf x && tail -c 19 run.jcs; } >damaged
	run -3 "$JCOREADDR" damaged --epoch 1
	[[ $(mortal_in 0 damaged) == 'Moves$Mortal' ]]
	head -c 30 run.jcs >stump
	run -1 "$JCOREADDR" stump
	{ head -c 20 run.jcs && printf '\177' && tail -c +22 run.jcs; } >newer
	run -1 "$JCOREADDR" newer
	[[ $output == *newer*version* || $output == *version*newer* ]]
}

@test "a collection without a callback makes its epoch unknown" {
	hang 17 Serial
	"$home/bin/jcmd" "$pid" GC.class_histogram >/dev/null
	exec {input}>&-
	wait "$pid"
	[[ $(mortal_in 2) == 'Moves$Mortal' && $(mortal_in 3) == *"without telling the agent"* ]]
}

@test "a sidecar of another run is refused" {
	make_recorded_core 17 Serial
	record 17 Serial Moves
	run -1 "$JCOREADDR" core --sidecar run.jcs
	[[ $output == *"not recorded in the run"* ]]
}

@test "a core with its sidecar knows all that either knows alone" {
	make_recorded_core 17 Serial -Xbatch
	python3 -B "$TOP_SRCDIR/tests/cli/compare_joined.py" core run.jcs
}

@test "a sidecar is private, and replaces a sidecar but no other file" {
	umask 0
	record 17 Serial Moves
	chmod 666 run.jcs
	record 17 Serial Moves
	[[ $(stat -c %a run.jcs) == 600 ]]
	echo precious >run.jcs
	run ! record 17 Serial Moves
	[[ $(<run.jcs) == precious && $(<stderr) == *run.jcs*sidecar* ]]
}

@test "with its sidecar, a JDK 8 core opens without libjvm" {
	use_jdk 8
	export JDK_COPY=$out/jdk
	cp -al "$home/." "$JDK_COPY" 2>/dev/null || cp -a "$home/." "$JDK_COPY"
	host=copy filter=0x33 make_recorded_core 8 Serial
	rm -r "$JDK_COPY"
	run -1 "$JCOREADDR" histo core
	cell_at "$after" cell core --sidecar run.jcs
}

@test "at its limit or on a full disk the agent warns once, and the JVM goes on" {
	local agent_options
	for agent_options in ,file=/dev/full ,max=1k ,max=600k; do
		record 17 Serial Moves
		cat stderr
		[[ $(wc -l <stderr) == 1 && $(<stderr) == *"recording has stopped"* ]]
		[[ $(grep -cx dead stdout) == 2 ]]
	done
	(($(stat -c %s run.jcs) <= 600 * 1024))
}

@test "a wrong option stops the JVM at start-up" {
	local agent_options
	local -A causes=([,heep=off]="unknown option 'heep'" [,heap=no]='on or off' [,max=lots]='a size'
		[,file=missing/run.jcs]='No such file')
	for agent_options in "${!causes[@]}"; do
		run ! record 17 Serial Moves
		[[ $(<stderr) == *"${causes[$agent_options]}"* && $(<stdout) != *survivor* ]]
	done
}

@test "the agent loads no class" {
	local release
	for release in 8 11 17 21 25; do
		plan_java "$release" Serial
		# JDK 8 maps no archive with any agent, and the order follows the archive.
		"${java[@]}" -verbose:class Reuse | grep -oE '(Loaded|load *\]) [^ /]+' | sort >with
		"${java[@]/#-agentpath*/-Dno.agent}" -verbose:class Reuse | grep -oE '(Loaded|load *\]) [^ /]+' | sort >without
		grep -q 'Reuse$Second' with
		diff with without
	done
}

# described_pcs RELEASE [JVM OPTIONS...]: the length of the pc table of Moves.main.
described_pcs() {
	record "$1" Serial -Xcomp -XX:TieredStopAtLevel=1 -XX:-Inline -XX:CompileCommand=quiet \
		-XX:CompileCommand=compileonly,Moves::main -XX:+UnlockDiagnosticVMOptions "${@:2}" Moves
	"$JCOREADDR" code run.jcs Moves.main --pcs --format json | jq -es '.[0].pcs | length'
}

@test "the agent leaves the VM's flags as the user set them" {
	local release sparse dense
	for release in 8 11 17 21 25; do
		sparse=$(described_pcs "$release" -XX:-DebugNonSafepoints)
		dense=$(described_pcs "$release" -XX:+DebugNonSafepoints)
		((0 < sparse && sparse < dense))
		# HotSpot itself makes the tables dense for any agent that asks for compiled methods.
		[[ $(agent_options=,heap=off described_pcs "$release") == "$dense" ]]
		[[ $(agent_options=,heap=off described_pcs "$release" -XX:-DebugNonSafepoints) == "$sparse" ]]
	done
}

@test "heap=off records code and classes, and says why the heap is unknown" {
	agent_options=,heap=off record 17 G1 -Xcomp -XX:CompileCommand=quiet \
		-XX:CompileCommand=compileonly,Moves::write Moves
	[[ ! -s stderr && $(mortal_in 0) == *heap=off* ]]
	"$JCOREADDR" code run.jcs Moves.write --pcs --format json | jq -es 'any(.[].pcs[].frames[]; .line > 0)'
	run -0 --separate-stderr "$JCOREADDR" layout run.jcs 'Moves$Mortal' --format json
	jq -e 'any(.fields[]; .name == "count")' <<<"$output"
}

@test "an exit among busy virtual threads is recorded" {
	cat >Yielders.java <<-'JAVA'
		public class Yielders {
		    public static void main(String[] args) throws Exception {
		        for (int i = 0; i < 50; i++) {
		            Thread.startVirtualThread(() -> { while (true) Thread.yield(); });
		        }
		        Thread.sleep(200);
		        System.exit(0);
		    }
		}
	JAVA
	use_jdk 21
	javac -d "$BATS_FILE_TMPDIR" Yielders.java
	local release
	for release in 21 25; do
		plan_java "$release" G1
		timeout 60 "${java[@]}" Yielders
		"$JCOREADDR" objects run.jcs java.lang.VirtualThread --format json | jq -es 'length == 50'
	done
}

@test "the agent needs only libc and liblz4, and --help says where it is" {
	[[ $(objdump -p "$agent" | awk '$1 == "NEEDED" && $2 !~ /^ld-/ { print $2 }' | sort | xargs) == "libc.so.6 liblz4.so.1" ]]
	"$JCOREADDR" --help | tr -d '\n' | grep 'Agent: */.*/libjcoreaddr-agent.so'
}

@test "a mapped data file is neither read nor copied, whatever its name" {
	cat >Mapper.java <<-'JAVA'
		public class Mapper {
		    public static void main(String[] args) throws Exception {
		        java.io.RandomAccessFile file = new java.io.RandomAccessFile("keys.sorted", "rw");
		        java.nio.ByteBuffer page = file.getChannel().map(java.nio.channels.FileChannel.MapMode.READ_WRITE, 0, 4096);
		        page.put(new StringBuilder("zyxTERCES").reverse().toString().getBytes());
		        System.gc();
		        file.setLength(0);
		        file.getChannel().map(java.nio.channels.FileChannel.MapMode.READ_WRITE, 0, 8192);
		        file.setLength(0);
		        System.gc();
		    }
		}
	JAVA
	use_jdk 17
	javac -d "$BATS_FILE_TMPDIR" Mapper.java
	record 17 Serial Mapper
	run -1 grep -a SECRETxyz run.jcs
	"$JCOREADDR" info run.jcs --format json | jq -e '.epochs | length > 2'
}
