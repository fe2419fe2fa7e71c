#!/usr/bin/env bats
# Wrong usage, bad input, and failures while writing.
# shellcheck disable=SC2154 # corpus.bash and bats set $corpus, $home and $stderr

load corpus

setup_file() {
	export core=$BATS_FILE_TMPDIR/core report=$BATS_FILE_TMPDIR/core.report
	"$corpus/make-core" "$BATS_FILE_TMPDIR" Demo
	"$JCOREADDR" "$core" --report >/dev/null
}

teardown_file() {
	rm -f "$core"
}

setup() {
	mkdir "$out"
	cd "$out" || return
}

# fails STATUS TEXT ARGS...: nothing on stdout, and TEXT on stderr.
fails() {
	run --separate-stderr "$JCOREADDR" "${@:3}"
	echo "jcoreaddr ${*:3}: status $status, stdout: $output, stderr: $stderr"
	[[ $status == "$1" && -z $output && $stderr == "jcoreaddr: "*"$2"* ]]
}

# overwrite FILE OFFSET BYTES
overwrite() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "wrong usage is status 2 and names the mistake" {
	fails 2 "missing INPUT"
	fails 2 "missing INPUT" lookup
	fails 2 "unknown command 'lokup'" lokup "$report" 0x10
	fails 2 "--frobnicate" "$report" --frobnicate
	fails 2 "INPUT CLASS" layout "$report"
	fails 2 "unexpected argument 'extra'" histo "$report" extra
	fails 2 "--pcs does not apply" histo "$report" --pcs
	fails 2 "--report does not apply" lookup "$report" --report
	fails 2 "'xml'" "$report" --format xml
	fails 2 "--jobs" "$report" --jobs 0
	fails 2 "--jobs" "$report" --jobs 2x
	fails 2 "--epoch" "$report" --epoch -1
	fails 2 "'0xzz'" lookup "$report" 0x10 0xzz
	fails 2 "64 bits" lookup "$report" 0x10000000000000000
	fails 2 "32 bits" lookup "$report" --narrow 0x100000000
	fails 2 "standard input" lookup -
	fails 2 "standard input" annotate - -
	fails 2 "-o DIR" - --report
}

@test "each kind of wrong input has its own message" {
	fails 1 "missing: No such file" missing
	fails 1 "missing: No such file" missing --report
	fails 1 "missing.out: No such file" annotate "$report" missing.out

	seq 1000 >text
	head -c 1M "$core" >riscv
	overwrite riscv 18 '\xf3\x00'
	cp "$report/index.jcx" newer
	overwrite newer 8 '\xff\x7f'
	head -c 100000 "$report/index.jcx" >short
	cp "$UNWATCHED" program
	mkdir folder
	local input messages=()
	for input in text riscv newer short program folder; do
		fails 1 "$input" "$input" --report
		[[ ! -e $input.report ]]
		messages+=("${stderr/$input/}")
	done
	[[ $(printf '%s\n' "${messages[@]}" | sort -u | wc -l) == "${#messages[@]}" ]]
	[[ ${messages[2]} == *newer* ]]
}

# unpack FILE: runs the command that the refusal of FILE ends with.
unpack() {
	fails 1 "unpack it with: " histo -- "$1"
	eval "${stderr#*unpack it with: }"
}

@test "a core in an archive is refused with a command that unpacks it, whatever its name" {
	local pack name=$'-a:b \'$(exit 1)\' "\e[2J\n\xff\xc3\xa4'
	head -c 5000 "$core" >start
	for pack in 'tar -cf - part' 'tar --format=v7 -cf - part' 'tar -czf - part' 'tar -cJf - part' \
		'tar -cf - part | zstd' 'tar -cf - part | lz4' 'zip -q - part' 'zip -q - part | gzip'; do
		cp start part
		eval "$pack" >"$name"
		rm part
		unpack "$name"
		cmp part start
	done
	tar -cjf packed.tbz2 --remove-files part
	unpack packed.tbz2
	bzip2 part
	unpack part.bz2
	cmp part start

	mkdir folder
	tar -cf folder/all part
	fails 1 "tar -xf folder/all" threads folder/all
	fails 1 "tar -xf folder/all" crash folder
	fails 1 "tar -xf folder/all" annotate "$report" folder/all
	fails 1 "tar -xf folder/all" "$core" --sidecar folder/all
	fails 1 "save it as FILE, and unpack it with: tar -xf FILE" - <folder/all
}

@test "an apport report is refused with a command that gives apport-unpack the report as it was written" {
	# Only Ubuntu has the program. This one takes the same arguments.
	apport-unpack() { (($# == 2)) && mkdir "$2" && cmp "$1" written && rmdir "$2"; }
	local fields=('ProblemType: Crash' "Dependencies:$(seq -f $'\n libc%.0f' -s '' 2000)" $'CoreDump: base64\n H4sI')
	local form
	printf '%s\n' "${fields[@]}" >written
	unpack written
	[[ $stderr == *"apport-unpack written written.unpacked" ]]
	printf '%s\n' "${fields[1]}" "${fields[2]}" "${fields[0]}" >written
	for form in cat gzip "sed 's/\$/\\r/'" "sed 's/\$/\\r/' | xz" 'iconv -t UTF-16'; do
		eval "<written $form" >'my report'
		unpack 'my report'
	done
}

@test "a core without its JDK names the build" {
	local version libjvm
	use_jdk 8
	filter=0x33 make_core Demo -XX:+UseSerialGC -Xmx16m -Ddecoy=1.8.0_472-b99 -Djava.runtime.version=1.8.0_11-b12
	version=$("$home/bin/java" -version 2>&1 | sed -n 's/.*(build \([^,)]*\).*/\1/p')
	libjvm=$(find "$home/" -path '*/server/libjvm.so')
	fails 1 "the build to fetch is JDK ${version%$'\n'*} (VM ${version#*$'\n'}) with java.vm.vendor " core --sysroot "$report"
	[[ $stderr == *"$(readelf -n "$libjvm" | sed -n 's/.*Build ID: /build id /p')" ]]
}

@test "a class or method that does not exist gets a suggestion" {
	fails 1 "did you mean java.lang.String?" layout "$report" java.lang.Strnig
	fails 1 "did you mean Demo\$Account?" objects "$report" Account
	fails 1 "did you mean Demo.transfer?" code "$report" Demo.transfre
	fails 1 "did you mean Demo?" code "$report" Demoo::transfer
	fails 1 "jcoreaddr histo" layout "$report" qqqqqqqqqqqqqqqq
	fails 1 "no epoch 1" histo "$report" --epoch 1
}

@test "lookup answers up to a bad word on stdin, then names its line" {
	run -1 --separate-stderr "$JCOREADDR" lookup "$report" <<<$'0x1\n\nnonsense\n0x2'
	[[ $output == 0x1\ *unmapped && $stderr == *"line 3: 'nonsense'"* ]]
}

@test "an endless line is refused" {
	fails 1 "line 1 is longer than 1 MiB" annotate "$report" /dev/zero
}

@test "a damaged index gives the right output or an error" {
	local size offset command refused=0
	size=$(stat -c %s "$report/index.jcx")
	for command in histo code; do
		"$JCOREADDR" "$command" "$report" >"$command.right"
	done
	for ((offset = 20; offset < size - 8; offset += size / 24)); do
		cp "$report/index.jcx" damaged
		overwrite damaged "$offset" 'damaged!'
		for command in histo code; do
			if "$JCOREADDR" "$command" damaged >got 2>message; then
				cmp got "$command.right"
			else
				[[ $? == 1 && $(<message) == *damaged:*damaged* ]]
				cmp -n "$(stat -c %s got)" got "$command.right"
				refused=$((refused + 1))
			fi
		done
		fails 1 damaged damaged --report
	done
	((refused > 0))
}

@test "a write error on stdout is status 1" {
	to_full() { "$JCOREADDR" "$@" >/dev/full; }
	to_closed() { "$JCOREADDR" "$@" >&-; }
	local option
	for option in "$report" --help --version; do
		run -1 to_full "$option"
		[[ $output == *"cannot write standard output: No space left"* ]]
	done
	run -1 to_closed histo "$report"
}

@test "a reader that leaves ends the run quietly, even if SIGPIPE was ignored" {
	seq -f '0x%.0f' 100000 >addresses # their answers are more than a pipe holds
	first_line() { (trap '' PIPE && "$JCOREADDR" lookup "$report" <addresses | head -n 1); }
	run -141 --separate-stderr first_line
	[[ ${#lines[@]} == 1 && -z $stderr ]]
}

@test "an input is never overwritten" {
	cp -r "$report" copy
	ln -s copy/index.jcx link
	echo '0x1: R 0x2' >trace
	fails 1 "will not overwrite" copy --report -o copy
	fails 1 "will not overwrite" histo copy -o copy/index.jcx
	fails 1 "will not overwrite" histo copy/index.jcx -o link
	fails 1 "will not overwrite" annotate copy trace -o trace
	fails 1 "not a folder" copy --report -o trace
	diff -r copy "$report"
	[[ $(<trace) == '0x1: R 0x2' ]]
}

@test "a failed write leaves nothing new and spares what was there" {
	limited() { (ulimit -f 16 && "$JCOREADDR" "$@"); }
	cp -r "$report" earlier
	echo precious >file
	run -1 limited "$core" --report -o earlier
	[[ $output == *earlier/index.jcx*"File too large"* ]]
	run -1 limited "$core" --report -o new
	run -1 limited code "$report" --pcs -o file
	fails 1 "no class" layout "$report" Missing -o file
	diff -r earlier "$report"
	[[ $(<file) == precious && $(ls -A) == $'earlier\nfile' ]]
}

@test "a signal while writing leaves nothing new and spares what was there" {
	local signal pid feed status field pc
	read -r field _ _ pc < <(jq -rs 'map(.address) | join(" ")' "$BATS_FILE_TMPDIR/truth.jsonl")
	accesses() { seq -f "$pc: R $field %.0f" 50000 | cut -d ' ' -f 1-3; }
	echo precious >file
	mkfifo trace
	for signal in INT TERM KILL; do
		# The shell opens the pipe too, so that a program which never does cannot make the test hang.
		# shellcheck disable=SC2094
		env --default-signal=INT "$UNWATCHED" annotate "$report" trace -o file <trace 3>&- &
		pid=$!
		exec {feed}>trace
		# More than a pipe holds, so output has been written by the time this returns.
		accesses >&"$feed"
		kill -s "$signal" "$pid"
		status=0
		wait "$pid" || status=$?
		[[ $(kill -l "$status") == "$signal" ]]
		exec {feed}>&-
		[[ $(<file) == precious && $(ls -A) == $'file\ntrace' ]]
	done
	# Left alone, the same command does replace the file.
	accesses | "$JCOREADDR" annotate "$report" -o file
	[[ $(wc -l <file) == 50000 ]]
}

@test "an interrupted --report leaves the earlier one whole" {
	local delay
	cp -r "$report" earlier
	for delay in 0.005 0.01 0.02 0.04 0.08 0.16 0.32; do
		timeout -s TERM "$delay" "$UNWATCHED" "$core" --report -o earlier >/dev/null || (($? == 124))
		[[ $(ls -A earlier) == "$(ls -A "$report")" ]]
		cmp earlier/report.json "$report/report.json"
		"$JCOREADDR" earlier --report -o checked >/dev/null
	done
}

@test "a core that is cut short is partial, even with --quiet" {
	head -c "$(($(stat -c %s "$core") - 65536))" "$core" >short
	run --separate-stderr "$JCOREADDR" short --report --quiet
	# gcore puts the notes last; without them there is no answer at all.
	[[ $status == 3 && $stderr == *partial:* || $status == 1 && $stderr == *short* ]]
	[[ $stderr == *'ulimit -c'*ProcessSizeMax*ExternalSizeMax* ]]
	head -c 100 "$core" >header
	fails 1 ProcessSizeMax header
	if ((status == 3)); then
		run -3 "$JCOREADDR" lookup short.report 0x1
	fi
}

@test "running out of memory ends with a message, and never with a signal or another answer" {
	within() { (ulimit -c 0 -v "$1" && exec "$UNWATCHED" threads "$core"); }
	[[ $(ldd "$UNWATCHED") != *asan* ]] || skip "ASan needs terabytes of addresses"
	local more refused=0 size=$(($(stat -c %s "$core") / 1024))
	"$JCOREADDR" threads "$core" >expected
	for more in $(seq 15000 7000 120000) 400000; do
		run --separate-stderr within $((size + more))
		echo "$more KiB more: status $status, $stderr"
		[[ $status == 1 && $stderr == *memory* || $status == 0 && $output == "$(<expected)" ]]
		refused=$((refused + status))
	done
	((refused > 0 && status == 0))
}

@test "a core that shrinks while it is read ends with a message" {
	cp "$core" shrinking
	# The dump is larger than a pipe, so it waits there while the core is cut.
	{ "$JCOREADDR" export hprof shrinking -o /dev/stdout 2>message || echo "$?" >status; } |
		{ head -c 1 && truncate -s 4096 shrinking && cat; } >/dev/null
	[[ $(<status) == 1 && $(<message) == *"cut short while it was being read"* ]]
}
