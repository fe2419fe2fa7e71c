#!/usr/bin/env bats
# Class loaders, metaspace and the code cache in each form that releases and options give them.
# shellcheck disable=SC2154,SC2016 # corpus.bash sets $corpus and $out; $ is in class names

load ../cli/loaders

segmented=(-XX:+SegmentedCodeCache -XX:ReservedCodeCacheSize=64m)

@test "JDK 8, Parallel: class loaders" { check_loaders 8 Parallel; }
@test "JDK 8, CMS: class loaders" { check_loaders 8 ConcMarkSweep -XX:-UseCompressedOops; }
@test "JDK 11, G1: class loaders" { check_loaders 11 G1 "${segmented[@]}"; }
@test "JDK 17, ZGC: class loaders" { check_loaders 17 Z; }
@test "JDK 17, Serial: class loaders" { check_loaders 17 Serial -XX:-UseCompressedClassPointers -Xshare:off; }
@test "JDK 21, Shenandoah: class loaders" { check_loaders 21 Shenandoah "${segmented[@]}"; }
@test "JDK 25, ZGC: class loaders" { check_loaders 25 Z -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: class loaders" { check_loaders 26 Parallel; }
@test "JDK 27, G1: class loaders" { check_loaders 27 G1 "${segmented[@]}"; }

@test "JDK 8, G1: a full metaspace" { check_full_metaspace 8 G1; }
@test "JDK 11, Parallel: a full metaspace" { check_full_metaspace 11 Parallel; }
@test "JDK 17, G1: a full metaspace" { check_full_metaspace 17 G1; }
@test "JDK 25, G1: a full metaspace" { check_full_metaspace 25 G1; }

@test "a JVM that crashes on its full metaspace, in the middle of defining a class" {
	crash=yes make_leak_core 21 G1 -XX:MaxMetaspaceSize=9m -XX:+CrashOnOutOfMemoryError
	grep -F 'OutOfMemory encountered: Metaspace' "$out/hs_err.log"
	"$JCOREADDR" loaders "$out/core" >"$out/text"
	sed -n 3p "$out/text" | grep -F 'LoaderLeak$PluginLoader'
	sed -n 6p "$out/text" | grep -F 'LoaderLeak.listeners'
}

# many_loaders [JVM OPTIONS...]: leaves for each plugin the steps that lead to it.
many_loaders() {
	make_leak_core 21 Serial -Xmx400m -Xmn200m -XX:TieredStopAtLevel=1 -XX:CompressedClassSpaceSize=256m "$@" -- 40000
	in_cpu_seconds 8 "$JCOREADDR" loaders "$out/core" | grep -Fx '  40,000 are kept alive by:'
	"$JCOREADDR" loaders "$out/core" --format json | sed -n '/"field":"listeners"/p' >"$out/plugins"
}

@test "40,000 loaders in an array cost little time, and each has its own index" {
	many_loaders
	jq -ne '[inputs.path[-3].index] | sort == [range(40000)]' "$out/plugins"
}

@test "40,000 loaders in a linked list cost little time, and each path has its own length" {
	many_loaders -Dlinked=true
	# The search enters the list from both ends, so each length occurs twice.
	awk -F '"skipped":' 'NF > 1 { count[$2 + 0]++ }
		END { for (i = 1; i < 19900; i++) if (count[i] != 2) exit 1 }' "$out/plugins"
}

@test "Tomcat: the first lines name the loaders of removed applications, and the threads that keep them" {
	local tomcat=/usr/share/tomcat10 examples=/usr/share/tomcat10-examples/examples
	[[ -d $tomcat && -d $examples ]] || lacking "tomcat10 and tomcat10-examples are not installed"
	use_jdk 17
	timeout=600 make_core "$corpus/hosts/Redeploy.java" -Xmx256m -XX:TieredStopAtLevel=1 -Dleak=true \
		-XX:ReservedCodeCacheSize=96m -XX:CompressedClassSpaceSize=128m -- "$tomcat" "$examples" 8
	"$JCOREADDR" loaders "$out/core" >"$out/text"
	head -n 14 "$out/text" | grep -A4 -F 'in 9 org.apache.catalina.loader.ParallelWebappClassLoader' |
		grep -F 'Thread.contextClassLoader'
}

@test "AArch64: JDK 21, G1: class loaders" { arm=4k check_loaders 21 G1; }
