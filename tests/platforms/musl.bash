# Loaded after corpus.bash, this makes every JVM of a test run on musl.
# shellcheck shell=bash disable=SC2154 # corpus.bash sets $corpus

use_jdk() {
	need musl-gcc
	home=$("$corpus/jdks" home "$1" 2>/dev/null) || lacking "JDK $1 is not installed"
	home=$("$corpus/hosts/home" musl "$home")
}
