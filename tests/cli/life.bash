# Checks cores of JVMs that have lived. Needs corpus.bash.
# shellcheck shell=bash disable=SC2154

# check_life RELEASE COLLECTOR SEED: the same seed gives the same options and the same steps.
check_life() {
	local status=0
	use_jdk "$1"
	rm -rf "$out"
	"$corpus/make-life" "$out" "$@" || status=$?
	((status != 77)) || skip "this system cannot write cores"
	((status == 0))
	check_lived_core
}

check_lived_core() {
	python3 -B "$TOP_SRCDIR/tests/cli/checker" life "$out"
	echo "# tally: $(<"$out/outcome")=1" >&3
}

# check_lives RELEASE COLLECTOR: $TRIES seeds, from $SEED on.
check_lives() {
	local seed
	for ((seed = ${SEED:?}; seed < SEED + ${TRIES:-1}; seed++)); do
		check_life "$1" "$2" "$seed"
	done
}

# check_tomcat RELEASE COLLECTOR
check_tomcat() {
	local tomcat=/usr/share/tomcat10 examples=/usr/share/tomcat10-examples/examples
	[[ -d $tomcat && -d $examples ]] || lacking "tomcat10 and tomcat10-examples are not installed"
	use_jdk "$1"
	timeout=600 make_core "$corpus/hosts/Redeploy.java" "-XX:+Use$2GC" -Xmx256m -XX:+UsePerfData \
		-XX:ReservedCodeCacheSize=96m -XX:CompressedClassSpaceSize=128m \
		-XX:+ExplicitGCInvokesConcurrent -- "$tomcat" "$examples" 30
	check_lived_core
}

# check_aot_cache RELEASE COLLECTOR: a life on a cache that another one trained, held to JVMTI's census.
check_aot_cache() {
	use_jdk "$1"
	local built jar=$BATS_TEST_TMPDIR/life.jar cache=$BATS_TEST_TMPDIR/life.aot
	built=$("$corpus/compile" "$home")
	"$home/bin/jar" cf "$jar" -C "$built/classes" .
	local options=("-XX:+Use$2GC" -Xmx128m -XX:CompressedClassSpaceSize=64m -cp "$jar")
	(cd "$BATS_TEST_TMPDIR" &&
		"$home/bin/java" "${options[@]}" "-Djava.library.path=$built" "-XX:AOTCacheOutput=$cache" Life 0 exit)
	make_core Life "${options[@]}" -XX:AOTMode=on "-XX:AOTCache=$cache" -- "$SEED" census
	check_lived_core
}
