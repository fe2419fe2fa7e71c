# Runs programs of corpus/trace with the agent.
# shellcheck shell=bash disable=SC2154,SC2016 # corpus.bash sets $corpus, $home and $out; $ is in class names

agent=$(dirname "$UNWATCHED")/libjcoreaddr-agent.so
jar=$(dirname "$UNWATCHED")/jcoreaddr.jar

setup_file() {
	[[ -f $agent ]] || return 0
	programs=$(CLASSPATH=$jar "$corpus/compile" "$("$corpus/jdks" home)" "$corpus"/trace/{Churn,Moves,Reuse}.java)
	export programs
}

setup() {
	[[ -f $agent ]] || lacking "the agent was not built"
	mkdir "$out"
	cd "$out" || return
}

# plan_java RELEASE COLLECTOR: sets the array $java, which writes run.jcs with $agent_options added.
plan_java() {
	use_jdk "$1"
	java=("$home/bin/java" -XX:+UnlockExperimentalVMOptions "-XX:+Use$2GC" -Xms64m -Xmx64m -Xmn4m
		-XX:-UsePerfData "-agentpath:$agent=file=run.jcs${agent_options-}" "-Djava.library.path=$programs"
		-cp "$jar:$programs/classes:$BATS_FILE_TMPDIR")
}

# record RELEASE COLLECTOR JVM_ARGUMENTS...: leaves run.jcs, stdout and stderr. The JVM loads $preload.
record() {
	plan_java "$1" "$2"
	LD_PRELOAD=${preload-} "${java[@]}" "${@:3}" >stdout 2>stderr
}

# trace RELEASE COLLECTOR JVM_ARGUMENTS...: as record, and leaves the trace too. Without --thin, the
# agent's loops over its own memory would make that 90 million lines.
trace() {
	need qemu-x86_64
	plan_java "$1" "$2"
	"$corpus/trace/qemu-trace" --after go --thin 1000 >(lz4 -q >trace) "${java[@]}" "${@:3}" >stdout
	wait "$!"
}

# printed LABEL ROUND: the address that Moves printed.
printed() {
	awk -v key="$1 $2" '$1 " " $2 == key { print $3 }' stdout
}

profile() {
	"$JCOREADDR" profile run.jcs trace --format json "$@" | jq -s . | tee /dev/stderr
}

# Holds the profile of the trace to the writes that Moves makes.
check_writes_of_moves() {
	profile --by object,field,method --class 'Moves$Survivor,Moves$Mortal' |
		jq 'map(select(.field == "count" and .writes > 0))' >rows
	jq -e 'map(select(.class == "Moves$Survivor") | [.label, .method, .writes]) == [["survivor", "write", 400]]' rows
	jq -e 'map(select(.class == "Moves$Mortal" and .method == "write") | [.label, .writes])
		== [["mortal", 28]] + [range(36) | [null, 7]]' rows
	# Any other write is the allocation's, which zeroes the field once.
	jq -e 'map(select(.method != "write") | .writes) | add // 0 <= 40' rows
}

check_moves() {
	trace "$1" "$2" -verbose:gc Moves
	# The JVM's own log and addresses must show that the run was what it should be.
	(($(grep -c 'Full' stdout) == 3 && $(grep -cE 'Young|\[GC' stdout) >= 2))
	[[ $(printed survivor 0) != "$(printed survivor 3)" && $(grep -cx dead stdout) == 2 ]]
	check_writes_of_moves
}

# check_reuse RELEASE COLLECTOR [JVM OPTIONS...]
check_reuse() {
	trace "$@" -Xcomp -XX:TieredStopAtLevel=1 -XX:-Inline -XX:CompileCommand=quiet \
		'-XX:CompileCommand=compileonly,Reuse*::accept' -XX:+UnlockDiagnosticVMOptions \
		-XX:+LogCompilation -XX:LogFile=compilation.xml Reuse
	sed -En "s/^<nmethod compile_id='([0-9]+)'.* address='0x0*([0-9a-f]+)'.* method='(Reuse[^ ]*) .*/\1 0x\2 \3/p" \
		compilation.xml | sort -n | tee logged
	[[ $(cut -d ' ' -f 2 logged | sort | uniq -d) ]]
	"$JCOREADDR" code run.jcs --format json |
		jq -r 'select(.method == "accept") | "\(.compile_id) \(.blob) \(.class)"' | diff logged -
	# perf's map has one name for an address, so it marks the code that took another's place.
	"$JCOREADDR" export perf-map run.jcs -o perf.map
	grep ' ~Reuse$.*accept' perf.map
	grep ' interpreter ' perf.map | grep -cv '~'
	profile --by field,method --class 'Reuse$Cell' | jq -e 'map(select(.writes > 0) | [.method_class, .writes])
		== [["Reuse$Second", 22], ["Reuse$First", 11]]'
}

# churn RELEASE COLLECTOR [JVM OPTIONS...]: what is answered for each version of the code at a time
# when it ran. Every answer must be right or unknown. Of the 20 versions whose answers do not depend on
# timing, leaves the numbers that are $right and $unknown.
churn() {
	record "$@" -Xcomp -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet \
		'-XX:CompileCommand=compileonly,Churn*::now' -XX:+UnlockDiagnosticVMOptions \
		-XX:+LogCompilation -XX:LogFile=compilation.xml "-Dseed=$SEED" Churn
	sed -En "s/^<nmethod compile_id='([0-9]+)'.* entry='(0x[0-9a-f]+)'.* method='Churn.*/\1,\2,\2/p" \
		compilation.xml | sort -n >logged
	[[ $(wc -l <logged) == 220 && $(cut -d , -f 2 logged | sort | uniq -d) ]]
	(echo time,id,pc,addr && paste -d , stdout logged) >trace
	"$JCOREADDR" annotate run.jcs trace --format json >answers || (($? == 3))
	jq -r '.code.compile_id // .code.status' answers | paste -d , - logged >compared
	[[ $(awk -F , '$1 == $2 || $1 == "unknown"' compared | wc -l) == 220 ]]
	right=$(awk -F , 'NR <= 20 && $1 == $2' compared | wc -l)
	unknown=$((20 - right))
	echo "$right right, $unknown unknown"
}

check_churn_with_heap_off() {
	agent_options=,heap=off churn "$@"
	((right == 20))
}

build_slow_agent() {
	use_jdk "$1"
	cc -shared -fPIC -isystem "$home/include" -isystem "$home/include/linux" -o slow.so \
		"$corpus/trace/slow_agent.c"
}

# As churn, while another agent holds up the VM's reports.
churn_with_late_reports() {
	build_slow_agent "$1"
	JAVA_TOOL_OPTIONS=-agentpath:$PWD/slow.so=0 churn "$@" -Dlate=true
}

# check_code_only RELEASE COLLECTOR
check_code_only() {
	record "$1" "$2" -Xmn16m Moves
	[[ $(grep -c 'jcoreaddr agent' stderr) == 1 && $(<stderr) == *"only code is recorded"* ]]
	"$JCOREADDR" code run.jcs --format json | jq -es 'length > 0'
	"$JCOREADDR" lookup run.jcs "$(printed survivor 0)" --epoch 0 --format json >answer || (($? == 3))
	jq -e '.status == "unknown" and (.reason | contains("between pauses"))' answer
}

# make_recorded_core RELEASE COLLECTOR [JVM OPTIONS...]: sets $before, $after and $new.
make_recorded_core() {
	use_jdk "$1"
	[[ -z ${host-} ]] || home=$("$corpus/hosts/home" "$host" "$home")
	CLASSPATH=$jar make_core "$corpus/trace/Recorded.java" "-XX:+Use$2GC" -Xmn16m \
		"-Xbootclasspath/a:$jar" "-agentpath:$agent=file=run.jcs" "${@:3}"
	local by_jni
	read -r before after by_jni new < <(jq -rs 'map(.address) | join(" ")' truth.jsonl)
	[[ $after == "$by_jni" && $before != "$after" ]]
}

# cell_at ADDRESS LABEL INPUT [OPTIONS...]
cell_at() {
	"$JCOREADDR" lookup "$3" "$1" --format json "${@:4}" | tee /dev/stderr |
		jq -e --arg name "$2" '.class == "Recorded$Cell" and .offset == 0 and (.label // "") == $name'
}

check_joined() {
	make_recorded_core "$@"
	cell_at "$before" cell core --sidecar run.jcs --epoch 0
	cell_at "$after" cell core --sidecar run.jcs
	cell_at "$new" '' core --sidecar run.jcs
}
