#!/usr/bin/env bats
# Holds src/ to the tables and the rules of docs/architecture.md.

setup() {
	set -o pipefail
	cd "$TOP_SRCDIR" || return
}

# Prints "PART USED" for each use that the tables allow. A part is a module, or a room such as
# hotspot/gc, and may use itself.
allowed_uses() {
	awk -F '|' '$2 ~ /^ *`[a-z0-9_\/]+` *$/ && NF == 5 {
		part = $2
		gsub(/[ `]/, "", part)
		print part, part
		count = split($4, pieces, "`")
		for (i = 2; i < count; i += 2)
			print part, pieces[i]
	}' docs/architecture.md
}

# Prints "FILE HEADER" for each include of one of our headers, both as paths below src/.
includes() {
	grep -rE --include='*.[ch]' '^\s*#\s*include\s*"' src | sed -E 's|^src/([^:]+):[^"]*"([^"]+)".*|\1 \2|'
}

# Prints the includes that the tables do not allow. Inside hotspot the rooms count, and the files
# at its top may use every room.
forbidden_includes() {
	awk 'NR == FNR { allowed[$0]; next }
		{
			from_depth = split($1, from, "/")
			to_depth = split($2, to, "/")
			part = from[1]
			used = to[1]
			if (part == "hotspot" && used == "hotspot" && from_depth > 2) {
				part = part "/" from[2]
				used = to_depth > 2 ? used "/" to[2] : used
			}
			if (to_depth > 1 && !((part " " used) in allowed))
				print $1, "includes", $2
		}' <(allowed_uses) <(includes) | sort
}

# Fails if files include each other in a circle. A source and its header count as one.
check_no_circle() {
	includes | sed -E 's/\.[ch]( |$)/\1/g' | tsort >/dev/null
}

# Prints the files outside hotspot, target and agent that come to include a header of hotspot or of
# core, through any number of other headers.
files_that_see_the_vm() {
	includes | awk '{ from[NR] = $1; to[NR] = $2 }
		END {
			do {
				grown = 0
				for (i = 1; i <= NR; i++)
					if (!(from[i] in sees) && (to[i] in sees || to[i] ~ /^(hotspot|core)\//)) {
						sees[from[i]]
						grown = 1
					}
			} while (grown)
			for (file in sees)
				if (file !~ /^(hotspot|core|target|agent)\//)
					print file
		}' | sort
}

# matches PATTERN FOLDER...: prints the lines of C sources that match, outside those folders of src/.
matches() {
	local status=0 folder excluded=()
	for folder in "${@:2}"; do
		excluded+=("--exclude-dir=$folder")
	done
	grep -rE --include='*.[ch]' "${excluded[@]}" -e "$1" src || status=$?
	((status <= 1))
}

json_syntax='[{,]\\"|[a-z_%]\\":'

# A trace's syntax has its own words for its columns, such as "rip".
x86_registers() {
	matches '\b([RE](AX|BX|CX|DX|SI|DI|SP|BP|IP)|[re](ax|bx|cx|dx|si|di|sp|bp|ip)|[Rr](8|9|1[0-5]))\b' arch |
		sed '\|^src/trace/syntax_columns.c:.*ROLE_PC|d'
}

# Prints the code outside src/cli that writes to standard error or ends the process.
# The agent has no command line to speak for it, and so one line that warns.
forbidden_calls() {
	local calls='_?exit|_Exit|quick_exit|abort|assert|perror|v?(err|warn)x?|error|argp_error'
	local file
	grep -rlE --include='*.[ch]' --exclude-dir=cli "stderr|STDERR_FILENO|\b($calls)\(" src |
		while IFS= read -r file; do
			# Words in comments and strings do not count.
			sed 's/\\$//' "$file" | cpp -w -fpreprocessed -dD -P |
				sed -E -e 's/"([^"\\]|\\.)*"//g' -e "$([[ $file != src/agent/recorder.c ]] || echo '0,/dprintf\(STDERR_FILENO/s///')" |
				sed -En "\%\b(stderr|STDERR_FILENO)\b|(^|[^[:alnum:]_.>])($calls)\(%s|^\s*|$file: |p"
		done
}

prints_nothing() {
	run -0 "$@"
	[ -z "$output" ]
}

# Enters a made-up tree, whose sources are then added with `sample`.
enter_sample_tree() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir docs
	cat >docs/architecture.md <<-'TABLE'
		| `base` | knows nothing of `model` | libc |
		| `model` | records | `base` |
		| `hotspot` | the VM | `base` |
		| `hotspot/vm` | its tables | no other room |
		| `hotspot/gc` | its collectors | `hotspot/vm` |
	TABLE
}

# sample FILE LINE...
sample() {
	mkdir -p "src/$(dirname "$1")"
	printf '%s\n' "${@:2}" >"src/$1"
}

bats_require_minimum_version 1.5.0

@test "the tables list exactly the modules of src/ and the rooms of hotspot" {
	diff <(allowed_uses | tr ' ' '\n' | sort -u) <(cd src && printf '%s\n' */ hotspot/*/ | sed 's|/$||' | sort)
}

@test "the tables' dependencies run one way, and no question may use a writer or a view" {
	allowed_uses | tsort
	run -0 allowed_uses
	[[ $output == *"query index"* ]]
	run -1 grep -E '^(query|heap|trace|target) (emit|view|export|cli)$' <<<"$output"
}

@test "every include is allowed by the tables" {
	prints_nothing forbidden_includes
}

@test "no files include each other in a circle" {
	check_no_circle
}

@test "the VM and the core stay behind the target's handle" {
	prints_nothing files_that_see_the_vm
	prints_nothing matches 'struct vm\b' hotspot target agent
}

@test "only src/emit writes JSON" {
	prints_nothing matches "$json_syntax" emit
}

@test "only src/arch names an x86 register" {
	prints_nothing x86_registers
}

@test "only src/cli prints diagnostics or exits" {
	prints_nothing forbidden_calls
}

@test "an include against the tables is noticed" {
	enter_sample_tree
	sample base/a.c '#include "base/error.h"' '#include "model/model.h"' '#include "../model/model.h"'
	sample hotspot/top.c '#include "hotspot/gc/g1.h"'
	sample hotspot/gc/g1.c '#include "hotspot/vm/vm.h"' '#include "hotspot/top.h"'
	sample hotspot/vm/vm.c '#include "hotspot/gc/g1.h"'
	diff <(forbidden_includes) - <<-'EXPECTED'
		base/a.c includes ../model/model.h
		base/a.c includes model/model.h
		hotspot/gc/g1.c includes hotspot/top.h
		hotspot/vm/vm.c includes hotspot/gc/g1.h
	EXPECTED
}

@test "a circle is noticed" {
	enter_sample_tree
	sample base/a.c '#include "base/a.h"' '#include "base/b.h"'
	check_no_circle
	sample base/b.h '#include "base/a.h"'
	run -1 check_no_circle
}

@test "a header that lets the VM out is noticed" {
	enter_sample_tree
	sample target/inside.h '#include "hotspot/vm/vm.h"'
	sample target/leak.h '#include "target/inside.h"'
	sample target/target.c '#include "target/inside.h"'
	sample heap/good.c '#include "target/target.h"'
	sample heap/bad.c '#include "target/leak.h"'
	[ "$(files_that_see_the_vm)" = heap/bad.c ]
}

@test "JSON written by hand, and a register's name, are noticed" {
	enter_sample_tree
	sample view/a.c 'text_add(text, ",\"size\":");' 'sp = registers[RSP];' 'text_add(text, "size: \"");'
	sample arch/x86_64.c 'RSP'
	[ "$(matches "$json_syntax" emit)" = 'src/view/a.c:text_add(text, ",\"size\":");' ]
	[ "$(x86_registers)" = 'src/view/a.c:sp = registers[RSP];' ]
}

@test "a diagnostic or an exit is noticed, but not in a comment or a string" {
	enter_sample_tree
	sample base/a.c '/* exit(1) */' 'error_new("see stderr");' 'fputs(text, stderr);' 'exit(1);'
	run -0 forbidden_calls
	[ "$output" = $'src/base/a.c: fputs(text, stderr);\nsrc/base/a.c: exit(1);' ]
}
