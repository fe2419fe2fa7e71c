libjcoreaddr_a_SOURCES += \
	src/export/code_map.c \
	src/export/code_map.h \
	src/export/dwarf.c \
	src/export/dwarf.h \
	src/export/hprof.c \
	src/export/hprof.h \
	src/export/hprof_classes.c \
	src/export/hprof_classes.h \
	src/export/hprof_objects.c \
	src/export/hprof_objects.h \
	src/export/hprof_options.h \
	src/export/hprof_writer.c \
	src/export/hprof_writer.h \
	src/export/inline_tree.c \
	src/export/inline_tree.h \
	src/export/perf_map.c \
	src/export/perf_map.h \
	src/export/symbol_file.c \
	src/export/symbol_file.h
