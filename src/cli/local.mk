# The fuzz targets run the commands too.
libcommands_a_SOURCES = \
	src/cli/annotate.c \
	src/cli/code.c \
	src/cli/command.h \
	src/cli/crash.c \
	src/cli/crash_files.c \
	src/cli/crash_files.h \
	src/cli/export.c \
	src/cli/heap_command.c \
	src/cli/heap_command.h \
	src/cli/histo.c \
	src/cli/info.c \
	src/cli/inspect.c \
	src/cli/layout.c \
	src/cli/lines.c \
	src/cli/lines.h \
	src/cli/lookup.c \
	src/cli/messages.c \
	src/cli/messages.h \
	src/cli/objects.c \
	src/cli/options.c \
	src/cli/overwrite.c \
	src/cli/overwrite.h \
	src/cli/profile.c \
	src/cli/refs.c \
	src/cli/report.c \
	src/cli/resources.c \
	src/cli/resources.h \
	src/cli/session.c \
	src/cli/session.h \
	src/cli/staged_file.c \
	src/cli/staged_file.h \
	src/cli/threads.c \
	src/cli/trace_command.c \
	src/cli/trace_command.h \
	src/cli/verify.c
