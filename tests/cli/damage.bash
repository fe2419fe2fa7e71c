# Damages cores of the corpus, or takes their files away, and checks what jcoreaddr still says.
# shellcheck shell=bash disable=SC2154

unset DEBUGINFOD_URLS
export JDK_COPY=$out/jdk
tool=$JCOREADDR

# make_subject RELEASE HOST|plain [JVM OPTIONS...]: sets $original to the JDK.
make_subject() {
	use_jdk "$1"
	original=$home
	case $2 in
	valgrind) need valgrind ;;
	qemu) need qemu-x86_64 ;;
	# Links where it can, so a test may remove these files but never write to them.
	copy) mkdir -p "$out" && { cp -al "$home/." "$JDK_COPY" 2>/dev/null || cp -a "$home/." "$JDK_COPY"; } ;;
	esac
	[[ $2 == plain ]] || home=$("$corpus/hosts/home" "$2" "$home")
	# From JDK 27, G1 would choose the size of its mark stack after the flags are printed.
	make_core Subject -XX:+UnlockDiagnosticVMOptions -XX:+UseG1GC -Xms96m -Xmn24m -Xbatch \
		-XX:MarkStackSizeMax=512m -XX:+PrintFlagsFinal "${@:3}"
}

# check_with [OPTIONS...]: the whole check, with these options on every run. Keeps the core.
check_with() {
	printf '#!/bin/bash\nexec %q "$@" %s\n' "$tool" "${*@Q}" >"$out/tool"
	chmod +x "$out/tool"
	ln "$out/core" "$out/kept"
	JCOREADDR=$out/tool python3 -B "$TOP_SRCDIR/tests/cli/checker" subject "$out"
	mv "$out/kept" "$out/core"
}

# check_survivors STATUS [OPTIONS...]: each answer is true or unknown. Sets $known and $asked.
check_survivors() {
	jq -c 'select(.expect), (select(.record == "object")
		| {address, expect: {kind: "object", object: .address, class}})' "$out/truth.jsonl" >"$out/points"
	jq -r .address "$out/points" >"$out/addresses"
	run "-$1" --separate-stderr "$tool" lookup "$out/core" --format json "${@:2}" <"$out/addresses"
	asked=$(wc -l <"$out/points")
	((${#lines[@]} == asked))
	known=$(jq -s 'map(select(.status != "unknown")) | length' <<<"$output")
	local wrong
	wrong=$(jq -cs --slurpfile points "$out/points" '[., $points] | transpose[] | . as [$got, $point]
		| select(if $got.status == "unknown"
			then ($got.reason | not) or ($got.what == "anonymous" and
				($point.expect.kind | IN("object", "heap", "compiled", "interpreter", "stub")))
			else any($point.expect | to_entries[]; (.value | scalars) and $got[.key] != null
				and $got[.key] != .value)
			end)' <<<"$output")
	[[ -z $wrong ]] || { head -n 5 <<<"$wrong" && false; }
}

# cut_to PERCENT: of the size that the core had at first.
cut_to() {
	: "${whole:=$(stat -c %s "$out/core")}"
	local size=$((whole * $1 / 100))
	truncate -s "$size" "$out/core"
	check_survivors 3
	[[ $stderr =~ "truncated: it has $size of "[0-9]+" bytes, and lost " ]]
	echo "# cut to $1%: $known of $asked addresses known" >&3
	run -3 "$tool" "$out/core" --report -o "$out/report$1"
	[[ -s $out/report$1/index.jcx && $output != *"JDK 0"* ]]
}

# check_truncated RELEASE
check_truncated() {
	make_subject "$1" plain
	cut_to 99
	cut_to 90
	cut_to 50
	[[ $dump == kernel ]] || return 0
	run -3 --separate-stderr "$tool" lookup "$out/core" \
		"$(jq -r 'select(.label == "JVM_GC").address' "$out/points")"
	[[ $output == *JVM_GC* ]]
}

# A libjvm.so of another release where the copy's was.
replace_libjvm() {
	local other
	use_jdk "$(($1 == 17 ? 21 : 17))"
	other=$(find "$home/" -path '*/server/libjvm.so')
	find "$JDK_COPY" -path '*/server/libjvm.so' -exec ln -sf "$other" {} \;
}

# check_without_jdk RELEASE: a core with all its pages needs no file.
check_without_jdk() {
	filter=0x3f make_subject "$1" copy
	"$tool" histo "$out/core" >"$out/histo"
	check_survivors 0
	local before=$known
	replace_libjvm "$1"
	"$tool" histo "$out/core" | cmp - "$out/histo"
	rm -r "$JDK_COPY"
	mkdir "$out/empty"
	"$tool" histo "$out/core" --sysroot "$out/empty" | cmp - "$out/histo"
	check_survivors 0 --sysroot "$out/empty"
	((known == before))
	[[ $stderr == *"libc.so.6 is missing"* ]]
}

# check_displaced RELEASE: a core that omits pages needs the very files, wherever they are now.
check_displaced() {
	dump=kernel filter=0x33 make_subject "$1" copy
	replace_libjvm "$1"
	run -1 "$tool" "$out/core"
	[[ $output == *"libjvm.so, and that file is of another build"* ]]
	mv "$JDK_COPY" "$out/other"
	run -1 "$tool" "$out/core"
	[[ $output == *"libjvm.so, and that file is missing"*--jdk* ]]
	run -1 "$tool" "$out/core" --jdk "$out/other"
	[[ $output == *"$out/other/"*"libjvm.so, which is of another build"* ]]
	check_with --jdk "$original"

	# The link is absolute: it must lead to the root's /opt/java and never to this machine's files.
	mkdir -p "$out/root$out" "$out/root/opt"
	ln -s "$original" "$out/root$JDK_COPY"
	run -1 "$tool" "$out/core" --sysroot "$out/root"
	ln -sfn /opt/java "$out/root$JDK_COPY"
	cp -al "$original/." "$out/root/opt/java" 2>/dev/null || cp -a "$original/." "$out/root/opt/java"
	"$tool" histo "$out/core" --sysroot "$out/root" >"$out/histo"
	"$tool" histo "$out/core" --jdk "$original" | cmp - "$out/histo"
}

# check_other_archive RELEASE: the JDK's class names are only in a CDS archive that is then remade.
check_other_archive() {
	local archive=(-XX:+UnlockDiagnosticVMOptions "-XX:SharedArchiveFile=$out/classes.jsa" -XX:+UseG1GC)
	(($1 < 17)) || archive+=(-XX:ArchiveRelocationMode=0)
	use_jdk "$1"
	mkdir -p "$out"
	"$home/bin/java" "${archive[@]}" -Xmx96m -Xshare:dump >/dev/null
	dump=kernel filter=0x33 make_subject "$1" plain "${archive[@]}" -Xshare:on
	check_survivors 0
	[[ $stderr != *classes.jsa* ]]
	rm -f "$out/classes.jsa"
	echo java/lang/Object >"$out/list"
	"$home/bin/java" "${archive[@]}" "-XX:SharedClassListFile=$out/list" -Xshare:dump >/dev/null
	run "$tool" histo "$out/core"
	((status == 1 || status == 3))
	[[ $output == *"classes.jsa, and that file is of another build"* ]]
}

# check_debuginfod RELEASE: a folder laid out like a server stands in for one.
check_debuginfod() {
	dump=kernel filter=0x33 make_subject "$1" copy
	local libjvm id
	libjvm=$(find "$original/" -path '*/server/libjvm.so')
	id=$(readelf -n "$libjvm" | sed -n 's/.*Build ID: //p')
	[[ -n $id ]] || skip "this libjvm.so has no build id"
	rm -r "$JDK_COPY"
	mkdir -p "$out/server/buildid/$id"
	ln -s "$libjvm" "$out/server/buildid/$id/executable"
	export DEBUGINFOD_CACHE_PATH=$out/cache
	DEBUGINFOD_URLS=file://$out/server check_survivors 0
	((known > asked / 2))
	run -1 "$tool" "$out/core"
}

# check_hosted RELEASE HOST
check_hosted() {
	# QEMU 7.2 misaligns the stack of a signal handler, so a JVM dies if a timer stops its compiled code.
	local untimed=(-XX:+IgnoreUnrecognizedVMOptions -XX:GuaranteedSafepointInterval=0
		-XX:AsyncDeflationInterval=0 -XX:GuaranteedAsyncDeflationInterval=0 -XX:-MethodFlushing)
	[[ $2 == qemu ]] || untimed=()
	make_subject "$1" "$2" "${untimed[@]}"
	check_with
}

# check_many_segments RELEASE
check_many_segments() {
	make_subject "$1" plain
	python3 -B "$TOP_SRCDIR/tests/cli/pad_core.py" "$out/core" 70000
	readelf -h "$out/core" | grep -E 'program headers: +65535 \(70[0-9]{3}\)'
	check_with
	truncate -s -1 "$out/core"
	check_survivors 3
	((known > asked / 2))
}
