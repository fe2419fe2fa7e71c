#!/usr/bin/env bats
# A report may be attached to a ticket: it holds no secret, and masking changes no diagnosis.
# shellcheck disable=SC2154 # corpus.bash sets $out and $home

load crash

secrets='tiger99|tok3nvalue|propval4|wordval5|bearval6|unheardof7|agentval8|envval9|hookval10|dsnval12|dashval-x|spaceval13'

setup_file() {
	echo >"$BATS_FILE_TMPDIR/thread-name" 'pool jdbc:mysql://scott:tiger99@db/x GET /?token=tok3nvalue propval4 unheardof7 envval9 w-dsnval12 password = spaceval13'
	use_jdk 21
	touch "$BATS_FILE_TMPDIR/agentval8" # or make-core would take the sidecar for the core
	MY_DSN=dsnval12 API_KEY=envval9 out=$BATS_FILE_TMPDIR crash=yes make_core Crash -XX:+UseSerialGC \
		-Dzork=unheardof7 -Ddb.password=propval4 -Dfile.encoding=UTF-8 '-XX:OnOutOfMemoryError=curl -X POST hookval10' \
		"-agentpath:$(dirname "$UNWATCHED")/libjcoreaddr-agent.so=heap=off,file=agentval8" \
		-- jni --api-token --dashval-x --db-pass 'two wordval5' --header 'Authorization: Bearer bearval6'
}

teardown_file() {
	rm -f "$BATS_FILE_TMPDIR/core"
}

setup() {
	mkdir "$out"
	cd "$out" || return
}

@test "no file of a report holds a secret, from a core or from a log" {
	local input sought=$secrets
	for input in core hs_err.log; do
		# A log lists few variables, so nothing in it tells these two from other words.
		[[ $input == core ]] || sought=$(sed -E 's/\|(envval9|dsnval12)//g' <<<"$secrets")
		"$JCOREADDR" "$BATS_FILE_TMPDIR/$input" --report -o report >said
		"$JCOREADDR" crash "$BATS_FILE_TMPDIR/$input" >>said
		"$JCOREADDR" threads "$BATS_FILE_TMPDIR/core" >>said
		run -1 grep -aroE "$sought" report said
		grep -F -e '-Ddb.password=*** -Dfile.encoding=UTF-8' report/report.json
		grep -F '"pool jdbc:mysql://' said
	done
}

@test "--show-secrets shows them all" {
	local input
	for input in core hs_err.log; do
		[[ $(crash_json "$BATS_FILE_TMPDIR/$input" --show-secrets | grep -oE "$secrets" | sort -u | wc -l) == 12 ]]
	done
}

@test "an index holds no string that the log quotes from the heap" {
	sed '/^Register to memory mapping/a RBX=0x00000000fe000010 is an oop: java.lang.String \
{0x00000000fe000010} - klass: '\''java/lang/String'\''\
 - string: "heapval11"' "$BATS_FILE_TMPDIR/hs_err.log" >quoting.log
	grep -q heapval11 quoting.log
	"$JCOREADDR" quoting.log --report -o report >/dev/null
	run -1 grep -ar heapval11 report
}

@test "masking does not change the diagnosis" {
	use_jdk 17
	[[ $(</proc/sys/vm/overcommit_memory) != 1 ]] || skip "this kernel grants any amount of memory"
	make_log "$out/oom.log" jni -XX:-UseG1GC -XX:+UseSerialGC -Xms16t -Xmx16t -Dtoken.store=memory -Dapi.key=commit
	crash_json oom.log | jq -e '[.causes[].rule] == ["heap-too-large"]'
}

@test "an index of version 1 loses the log's raw text on the way into a new report" {
	local fixtures=$TOP_SRCDIR/tests/fixtures/v1 line
	line=$(xz -dc "$fixtures/hs_err.txt.xz" | grep '^Register to memory mapping')
	xz -dc "$fixtures/crash.jcx.xz" | grep -acF "$line"
	"$JCOREADDR" "$fixtures/crash.jcx.xz" --report -o report >/dev/null || (($? == 3))
	run -1 grep -aF "$line" report/index.jcx
	diff <(crash_json "$fixtures/crash.jcx.xz" | jq 'del(.input)') <(crash_json report | jq 'del(.input)')
}

@test "-o spares a log that was found beside the core" {
	local pid
	pid=$(crash_json "$BATS_FILE_TMPDIR/hs_err.log" | jq .pid)
	ln "$BATS_FILE_TMPDIR/core" core
	cp "$BATS_FILE_TMPDIR/hs_err.log" "hs_err_pid$pid.log"
	run -1 "$JCOREADDR" crash core -o "hs_err_pid$pid.log"
	[[ $output == *"will not overwrite"* ]]
	cmp "$BATS_FILE_TMPDIR/hs_err.log" "hs_err_pid$pid.log"
}
