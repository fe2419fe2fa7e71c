#!/usr/bin/env bats
# The forms of the output: help, streams, files, ordering, and names that are not plain text.
# shellcheck disable=SC2154 # corpus.bash and bats set $corpus, $out and $stderr

load corpus

# Two loaders define a class whose name is a formula, an escape sequence, NUL and an emoji.
write_program() {
	cat <<'JAVA'
import java.io.*;

public final class Names extends ClassLoader {
    static final String ODD = "=1+2,\"\033]0\007\0\t\n\u009b\u202e\u00e9\ud83d\ude00";
    static final Object[] KEPT = new Object[4];
    static final String LOOKALIKE = "com/acme/internal/vm/FillerObject";
    static long sum;

    static void spin(int i) {
        sum += i;
    }

    static byte[] classFile(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream file = new DataOutputStream(bytes);
        file.writeInt(0xcafebabe);
        file.writeInt(52);
        file.writeShort(5);
        String[] classes = {name, "java/lang/Object"};
        for (int i = 0; i < classes.length; i++) {
            file.writeByte(1);
            file.writeUTF(classes[i]);
            file.writeByte(7);
            file.writeShort(2 * i + 1);
        }
        for (int value : new int[] {0x21, 2, 4, 0, 0, 0, 0}) {
            file.writeShort(value);
        }
        return bytes.toByteArray();
    }

    Class<?> defineEmpty(String name) throws IOException {
        byte[] file = classFile(name);
        return defineClass(null, file, 0, file.length);
    }

    public static void main(String[] args) throws Exception {
        KEPT[0] = Vm.UNSAFE.allocateInstance(new Names().defineEmpty(ODD));
        KEPT[1] = Vm.UNSAFE.allocateInstance(new Names().defineEmpty(ODD));
        KEPT[3] = Vm.UNSAFE.allocateInstance(new Names().defineEmpty(LOOKALIKE));
        KEPT[2] = new Object[] {new java.util.Date(), new java.sql.Date(0)};
        for (int i = 0; i < 100_000; i++) {
            spin(i);
        }
        System.gc();
        Vm.redefine(KEPT[3].getClass(), classFile(LOOKALIKE));
        Json.point("odd", Vm.addressOf(KEPT[0])).write();
        Vm.dump(0);
    }
}
JAVA
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	write_program >Names.java
	# A heap above 4 GiB, so that a compressed oop is the address divided by 8.
	"$corpus/make-core" jvm Names.java -Xbatch -XX:HeapBaseMinAddress=16g
	core=$PWD/jvm/core
	odd=$(jq -r 'select(.label == "odd").address' jvm/truth.jsonl)
	export core odd report=$core.report trace=$PWD/trace
	printf '# title\n0x1: W %s\r\n\nhello \xff\n0x2: R 0x3 8 0xff' "$odd" >"$trace"
	"$JCOREADDR" "$core" --report >summary
}

teardown_file() {
	rm -f "$core"
}

setup() {
	mkdir "$out"
	cd "$out" || return
	shown='=1+2,"\u001b]0\u0007\u0000\u0009\u000a\u009b\u202eé😀'
}

# every_command INPUT OPTIONS...: leaves each command's output in a file of its name.
# shellcheck disable=SC2094 # the first word is a command, not the file
every_command() {
	"$JCOREADDR" info "$@" >info
	"$JCOREADDR" histo "$@" >histo
	"$JCOREADDR" memory "$@" >memory
	"$JCOREADDR" objects "$@" "$shown" >objects
	"$JCOREADDR" layout "$@" java.lang.Class >layout
	"$JCOREADDR" code "$@" --pcs >code
	"$JCOREADDR" lookup "$@" "$odd" 0 "$(printf %x $((odd / 8)))" >lookup
	"$JCOREADDR" annotate "$@" "$trace" >annotate
}

# Valid UTF-8 with no control character but the newline.
is_plain_text() {
	python3 -c '
import sys, unicodedata
for path in sys.argv[1:]:
    text = open(path, encoding="utf-8", newline="").read().replace("\n", "")
    assert text and all(unicodedata.category(c) not in ("Cc", "Cf") for c in text), path
' "$@"
}

@test "--help has an example for each command, and --version a number" {
	local command
	for command in info lookup annotate histo memory objects layout code; do
		"$JCOREADDR" --help | grep "^  $command "
		"$JCOREADDR" "$command" --help | grep "^  jcoreaddr $command core"
	done
	"$JCOREADDR" --report --help | grep '^  jcoreaddr core.* --report'
	"$JCOREADDR" --version | grep -E '^jcoreaddr [0-9]+\.[0-9]+'
}

@test "a core, its index and any --jobs give the same output in every format" {
	local format
	for format in text json csv; do
		mkdir -p "core/$format" "index/$format"
		(cd "core/$format" && every_command "$core" --format "$format" --jobs 1)
		(cd "index/$format" && every_command "$report" --format "$format")
	done
	diff -r core index
	"$JCOREADDR" histo "$core" --jobs 7 | cmp - core/text/histo
	"$JCOREADDR" histo - <"$report/index.jcx" | cmp - core/text/histo
}

@test "the summary is that of info, and fits a screen" {
	"$JCOREADDR" "$report" | cmp - "$BATS_FILE_TMPDIR/summary"
	(($(wc -l <"$BATS_FILE_TMPDIR/summary") <= 30))
}

@test "report.json holds info and histo" {
	diff <(jq -c '.histo[]' "$report/report.json") \
		<("$JCOREADDR" histo "$report" --format json | jq -c .)
	diff <(jq 'del(.histo, .indexed, .notes, .threads, .crash)' "$report/report.json") \
		<("$JCOREADDR" "$report" --format json | jq 'del(.notes)')
}

@test "text shows an odd name escaped" {
	every_command "$report"
	# Frames are indented with a tab, as by jstack.
	is_plain_text info histo objects layout code lookup <(sed 's/^\t//' "$report/report.txt")
	grep -F "$shown header" lookup
}

@test "JSON gives an odd name back exactly" {
	every_command "$report" --format json
	is_plain_text ./* "$report/report.json"
	local is_odd='.class == "=1+2,\"\u001b]0\u0007\u0000\t\n\u009b\u202e\u00e9\ud83d\ude00"'
	jq -es ".[0] | $is_odd" lookup
	jq -e "[.histo[] | select($is_odd).instances] == [1, 1]" "$report/report.json"
}

@test "CSV has even rows and no formula" {
	every_command "$report" --format csv
	is_plain_text ./*
	python3 -c '
import csv, re, sys
for path in sys.argv[2:]:
    rows = list(csv.reader(open(path, encoding="utf-8"), strict=True))
    assert len(rows) > 1 and len({len(row) for row in rows}) == 1, path
    assert not any(re.match(r"[=+@]|-(?!\d+$)", cell) for row in rows for cell in row), path
assert next(csv.DictReader(open("lookup", encoding="utf-8")))["class"] == sys.argv[1]
' "'$shown" ./*
}

@test "a name that two loaders define gives both classes" {
	run -0 --separate-stderr "$JCOREADDR" objects "$report" "$shown" --format json
	jq -es --arg odd "$odd" 'length == 2 and any(.address == $odd)' <<<"$output"
	[[ $stderr == *"2 class loaders"* ]]
	run -0 --separate-stderr "$JCOREADDR" layout "$report" "$shown" --format json --quiet
	jq -es 'map(.klass) | unique | length == 2' <<<"$output"
	[[ -z $stderr ]]
}

@test "classes and methods may be named in several ways" {
	local name
	for name in java.lang.String java/lang/String String; do
		"$JCOREADDR" layout "$report" "$name" --format json | jq -e '.class == "java.lang.String"'
	done
	for name in Names.spin Names::spin 'Names.spin(I)V' Names; do
		"$JCOREADDR" code "$report" "$name" --format json |
			jq -es 'any(.method == "spin") and all(.class == "Names")'
	done
	run -1 "$JCOREADDR" layout "$report" Date
	[[ $output == *"ambiguous"*"java.sql.Date, java.util.Date"* ]]
	run -0 --separate-stderr "$JCOREADDR" code "$report" Names.defineEmpty
	[[ -z $output && $stderr == *"no compiled code"* ]]
}

@test "an array class has a layout, under either of its names" {
	local name
	for name in 'long[]' '[J'; do
		"$JCOREADDR" layout "$report" "$name" --format json |
			jq -e '.length_offset == .header and .elements.type == "long" and .elements.size == 8'
	done
	"$JCOREADDR" layout "$report" '[Ljava.lang.String;' --format json |
		jq -e '.class == "java.lang.String[]"'
}

@test "an interface is marked as having no instances" {
	"$JCOREADDR" layout "$report" java.lang.Runnable --format json | jq -e .abstract
}

@test "a redefined class is one class, and one named like the VM's filler is no filler" {
	local name=com.acme.internal.vm.FillerObject
	"$JCOREADDR" layout "$report" "$name" --format json | jq -es 'length == 1'
	"$JCOREADDR" objects "$report" "$name" --format json | jq -es 'length == 1'
}

@test "a compressed oop gets a hint, and --narrow decodes it" {
	local narrow
	narrow=$(printf '0x%x' $((odd / 8)))
	"$JCOREADDR" lookup "$report" "$narrow" | grep -e "unmapped.*--narrow.*$odd"
	"$JCOREADDR" lookup "$report" --narrow "$narrow" --format json |
		jq -e ".narrow == \"$narrow\" and .address == \"$odd\" and .object == .address"
	# As Long.toHexString() prints an int whose top bit is set.
	((narrow >> 31 == 1))
	"$JCOREADDR" lookup "$report" "0xffffffff${narrow#0x}" | grep -e "be a compressed oop.*$odd"
	"$JCOREADDR" lookup "$report" --narrow "0xffffffff${narrow#0x}" | grep -e "-> $odd"
}

@test "lookup answers a line before it is given the next" {
	local to from address answer
	mkfifo questions answers
	"$JCOREADDR" lookup "$report" <questions >answers 3>&- &
	exec {to}>questions {from}<answers
	for address in "$odd" 0x1; do
		echo "$address" >&"$to"
		read -r -t 20 -u "$from" answer
		[[ $answer == "$address "* ]]
	done
	exec {to}>&-
	wait "$!"
}

@test "annotate returns every line unchanged, with two labels after an access" {
	"$JCOREADDR" annotate "$report" <"$trace" >annotated 2>warning
	LC_ALL=C sed -E 's/\t[^\t\r]+\t[^\t\r]+//' annotated | cmp - "$trace"
	[[ $(grep -ac $'\t' annotated) == 2 && $(<warning) == *"1 of 5 lines"* ]]
	"$JCOREADDR" annotate "$report" "$trace" --format json |
		jq -es "map([.line, .access, .code.address, .data.address]) ==
			[[2, \"W\", \"0x1\", \"$odd\"], [5, \"R\", \"0x2\", \"0x3\"]]"
}

@test "-o writes a file or a stream, and stderr has no progress" {
	"$JCOREADDR" histo "$core" -o file >stdout 2>stderr
	[[ ! -s stdout ]]
	run -1 grep $'\r' stderr
	"$JCOREADDR" histo "$report" -o - | cmp - file
	"$JCOREADDR" histo "$report" -o /dev/stdout | cmp - file
}

@test "a report or a dump has no wider permissions than its input" {
	umask 022
	install -m 600 "$report/index.jcx" private
	install -m 644 "$report/index.jcx" public
	"$JCOREADDR" private --report
	"$JCOREADDR" public --report
	"$JCOREADDR" histo private -o file
	[[ $(stat -c %a private.report private.report/* file | xargs) == "700 600 600 600 600 600" ]]
	[[ $(stat -c %a public.report public.report/* | xargs) == "755 644 644 644 644" ]]
	install -m 600 "$core" private.core
	"$JCOREADDR" export hprof private.core -o dump.hprof
	[[ $(stat -c %a dump.hprof) == 600 ]]
	install -m 600 "$trace" private.trace
	"$JCOREADDR" annotate public private.trace -o annotated
	"$JCOREADDR" public --report --trace private.trace -o traced
	[[ $(stat -c %a annotated traced traced/report.html | xargs) == "600 700 600" ]]
}

@test "output in a folder of another group is closed to that group" {
	mkdir other
	chgrp daemon other || skip "cannot give a folder to another group"
	chmod g+s other
	install -m 644 "$report/index.jcx" public
	install -m 640 "$trace" group.trace
	"$JCOREADDR" annotate public group.trace -o other/annotated
	[[ $(stat -c %a other/annotated) == 600 ]]
}

@test "-o through a link replaces its file whole or not at all" {
	echo precious >old
	ln -s old link
	run -1 "$JCOREADDR" export hprof "$report" -o link
	[[ $(<old) == precious ]]
	install -m 600 "$report/index.jcx" private
	"$JCOREADDR" histo private -o link
	"$JCOREADDR" histo private -o /dev/stdout >direct
	cmp direct old
	[[ -L link && $(stat -c %a old) == 600 ]]
}
