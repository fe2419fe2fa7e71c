#!/usr/bin/env bats
# `leaks` on other releases and collectors, on real programs, and after each kind of OutOfMemoryError.
# shellcheck disable=SC2016,SC2154 # names of nested classes hold a $; corpus.bash sets $out

load ../cli/corpus
load ../cli/leaks

# check_leaks RELEASE [JVM OPTIONS...]
check_leaks() {
	make_leaks "$@" -Xmx256m -Deach=9000000 -- listeners queue threadlocal executor shared scattered
	names_each_leak
	make_leaks "$@" -Xmx256m -Deach=9000000 -- tenant chain cells array lru local
	names_each_leak
	make_leaks "$@" -Deach=100000 -- loaders buffers
	names_each_leak
	jq -es 'map(select(.kind == "buffers").outside) == [300 * 65536]
		and any(.kind == "loaders" and .outside > 0)' "$out/leaks.jsonl"
}

# make_tomcat REDEPLOYMENTS [CLIENTS]
make_tomcat() {
	local tomcat=/usr/share/tomcat10 examples=/usr/share/tomcat10-examples/examples
	[[ -d $tomcat && -d $examples ]] || lacking "tomcat10 and tomcat10-examples are not installed"
	use_jdk 17
	timeout=600 make_core "$corpus/hosts/Redeploy.java" -Xmx256m -XX:TieredStopAtLevel=1 \
		-XX:ReservedCodeCacheSize=96m -XX:CompressedClassSpaceSize=128m -- "$tomcat" "$examples" "$@"
}

# check_caught RELEASE [JVM OPTIONS...]
check_caught() {
	dump=gcore make_leaks "$@" -Xmx48m -- caught queue
	"$JCOREADDR" crash "$out/core" --format json | holds_to crash | names_last_leak
}

@test "leaks of every kind on JDK 8 with Parallel" {
	check_leaks 8 -XX:+UseParallelGC
}

@test "leaks of every kind on JDK 17 with G1" {
	check_leaks 17 -XX:+UseG1GC
}

@test "leaks of every kind on JDK 25 with ZGC and compact headers" {
	check_leaks 25 -XX:+UseZGC -XX:+UseCompactObjectHeaders
}

@test "leaks of every kind on JDK 27 with Shenandoah" {
	check_leaks 27 -XX:+UseShenandoahGC
}

@test "leaks through each linked collection name the elements, not the nodes" {
	local name
	for name in LinkedList TreeMap LinkedHashMap concurrent.ConcurrentLinkedQueue concurrent.ConcurrentSkipListMap; do
		make_leaks 21 -Deach=12000000 -- "java.util.$name"
		names_each_leak
		jq -es 'length == 1 and .[0].share > 0.7' "$out/leaks.jsonl"
	done
}

@test "leaks names what a lambda has captured, and the owner of a list with two ends" {
	make_leaks 21 -Deach=12000000 -- lambdas ends
	names_each_leak
	jq -es 'any(.captured == "Leaks$Task") and any(.accumulation.class == "Leaks$Ends")' "$out/leaks.jsonl"
}

@test "leaks keeps ThreadLocals apart, and an array in use apart from other arrays" {
	local release
	for release in 8 17 25; do
		make_leaks "$release" -Xmx256m -Deach=9000000 -- threadlocal scratch busy
		names_each_leak
		jq -es 'length == 4 and all(.retained | . > 8900000 and . < 9600000)' "$out/leaks.jsonl"
	done
}

@test "leaks counts all of a queue that an iterator refers into" {
	make_leaks 21 -Deach=12000000 -- reader
	names_each_leak
}

@test "leaks in crash: direct memory is full" {
	make_leaks 17 -XX:MaxDirectMemorySize=20m -- caught buffers
	"$JCOREADDR" crash "$out/core" --format json | holds_to crash |
		jq -e '.leaks[0] | .kind == "buffers" and .outside == 20 * 1048576 and .holder == "Leaks.BUFFERS"'
}

@test "leaks keeps a path through a list of 10 million nodes short in every format" {
	make_leaks 21 -Xmx400m -XX:+UseSerialGC -Deach=156250000 -- chain
	names_each_leak
	local format
	for format in text json csv; do
		(($("$JCOREADDR" leaks "$out/core" --format "$format" | wc -c) < 2000))
		(($("$JCOREADDR" refs "$out/core" 'Leaks$Link' --path --format "$format" | wc -c) < 2000))
	done
}

@test "leaks names the sessions that clients left in Tomcat" {
	make_tomcat 0 5000
	local sessions
	sessions=$(jq 'select(.record == "sessions").count' "$out/truth.jsonl")
	run -0 "$JCOREADDR" leaks "$out/core"
	[[ ${lines[0]//,/} == *"%) in $sessions StandardSession held by StandardManager.sessions" ]]
}

@test "leaks suspects nothing in a healthy Tomcat, or in a program that has just started" {
	make_tomcat 3
	run -0 "$JCOREADDR" leaks "$out/core"
	[[ ${lines[0]} == "No leak suspect"* ]]
	make_core Demo
	run -0 "$JCOREADDR" leaks "$out/core"
	[[ ${lines[0]} == "No leak suspect"* ]]
}

@test "leaks in crash: the JVM ends while a collection grows" {
	check_exhausted 8 java.util.ArrayList
	check_exhausted 17 java.util.LinkedList
	check_exhausted 25 java.util.concurrent.ConcurrentHashMap
	check_exhausted 21 local
}

@test "leaks in crash: the program caught the error, and gcore came later" {
	check_caught 8
	check_caught 25 -XX:+UseZGC
}

@test "leaks in crash: the command of OnOutOfMemoryError has the core taken" {
	dump=gcore make_leaks 21 -Xmx24m '-XX:OnOutOfMemoryError=sleep 1 && kill -STOP %p && sleep 20' -- oom queue
	run -0 "$JCOREADDR" crash "$out/core"
	[[ ${lines[0]} == *'raised an OutOfMemoryError' && ${lines[1]} == *'held by Leaks$Pump.backlog' ]]
}

@test "leaks in crash: metaspace is full of class loaders" {
	crash=yes make_leaks 17 -XX:MaxMetaspaceSize=8m -XX:+CrashOnOutOfMemoryError -- oom loaders
	"$JCOREADDR" crash "$out/core" --format json | holds_to crash |
		jq -e 'any(.leaks[]; .kind == "loaders" and .class == "java.net.URLClassLoader" and .holder == "Leaks.PLUGINS")'
}

@test "no release shows an OutOfMemoryError that it never raised" {
	local release
	for release in 8 11 17 21 25 27; do
		use_jdk "$release"
		make_core Demo
		"$JCOREADDR" "$out/core" --report -o "$out/report"
		jq -e 'has("leaks") | not' "$out/report/report.json"
	done
}
