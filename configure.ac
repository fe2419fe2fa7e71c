AC_PREREQ([2.69])
AC_INIT([jcoreaddr], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/base/error.c])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_RANLIB
: ${ARFLAGS=cr} ${AR_FLAGS=cr}
AC_SUBST([ARFLAGS])
AM_PROG_AR
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install pkgconf])])

# JC_REQUIRE(PREFIX, PKG-CONFIG-MODULE, DEBIAN-PACKAGE)
AC_DEFUN([JC_REQUIRE],
	[PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing: install $3])])])

JC_REQUIRE([ELF], [libelf], [libelf-dev])
JC_REQUIRE([DW], [libdw], [libdw-dev])
JC_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
JC_REQUIRE([LZ4], [liblz4], [liblz4-dev])

# JC_OPTIONAL(PREFIX, PKG-CONFIG-MODULE, DEBIAN-PACKAGE, OPTION, WHAT-IT-ADDS)
AC_DEFUN([JC_OPTIONAL], [
	AC_ARG_WITH([$4], [AS_HELP_STRING([--without-$4], [build without $5])])
	AS_IF([test "$with_$4" != no], [PKG_CHECK_MODULES([$1], [$2],
		[AC_DEFINE([HAVE_$1], [1], [Build with $5])],
		[AC_MSG_WARN([building without $5: install $3 to have it])])])])

JC_OPTIONAL([ZSTD], [libzstd], [libzstd-dev], [zstd], [zstd input])
JC_OPTIONAL([LZMA], [liblzma], [liblzma-dev], [xz], [xz input])
JC_OPTIONAL([CAPSTONE], [capstone >= 4], [libcapstone-dev], [capstone], [AArch64 disassembly])
AC_ARG_WITH([zydis], [AS_HELP_STRING([--without-zydis], [build without x86 disassembly])])
AS_IF([test "$with_zydis" != no], [AC_CHECK_LIB([Zydis], [ZydisDecoderDecodeFull],
	[AC_DEFINE([HAVE_ZYDIS], [1], [Build with x86 disassembly]) AC_SUBST([ZYDIS_LIBS], [-lZydis])],
	[AC_MSG_WARN([building without x86 disassembly: install libzydis-dev to have it])])])
AC_CHECK_LIB([stdc++], [__cxa_demangle], [AC_SUBST([DEMANGLE_LIBS], [-lstdc++])],
	[AC_MSG_ERROR([libstdc++ is missing: install g++])])
AC_CHECK_LIB([dl], [dlsym], [AC_SUBST([DL_LIBS], [-ldl])])

# The agent needs the headers of any one JDK, and then runs in all.
AC_ARG_WITH([jdk], [AS_HELP_STRING([--with-jdk=DIR],
	[build the agent with this JDK (default: JAVA_HOME, or that of javac)])])
AC_PATH_PROG([JAVAC], [javac])
AS_CASE([$with_jdk], [''|yes], [JDK_HOME=$JAVA_HOME], [JDK_HOME=$with_jdk])
AS_IF([test -z "$JDK_HOME" && test -n "$JAVAC"],
	[JDK_HOME=$(dirname "$(dirname "$(realpath "$JAVAC")")")])
AS_IF([test -f "$JDK_HOME/include/jvmti.h"], [with_jdk=yes], [test "$with_jdk" != no],
	[AC_MSG_WARN([building without the agent: install default-jdk-headless to have it])
	with_jdk=no])
AC_SUBST([JDK_HOME])
AC_SUBST([JNI_CPPFLAGS], ["-isystem $JDK_HOME/include -isystem $JDK_HOME/include/linux"])
AM_CONDITIONAL([BUILD_AGENT], [test "$with_jdk" = yes])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no
	AC_MSG_WARN([the unit tests will not be built: install libcmocka-dev])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

# Without this, each rank in a bitmap is a library call. x86-64 CPUs have had it since 2008.
AC_CANONICAL_HOST
AS_IF([test "$host_cpu" = x86_64], [AC_SUBST([CPU_CFLAGS], [-mpopcnt])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [AC_SUBST([SANITIZER_CFLAGS],
	['-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer'])])

AC_ARG_ENABLE([fuzzers], [AS_HELP_STRING([--enable-fuzzers], [build the libFuzzer targets; needs CC=clang])])
AS_IF([test "$enable_fuzzers" = yes], [SANITIZER_CFLAGS="$SANITIZER_CFLAGS -fsanitize=fuzzer-no-link"])
AM_CONDITIONAL([BUILD_FUZZERS], [test "$enable_fuzzers" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
