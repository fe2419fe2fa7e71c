libjcoreaddr_a_SOURCES += \
	src/export/code_map.c \
	src/export/dwarf.c \
	src/export/hprof.c \
	src/export/hprof_classes.c \
	src/export/hprof_objects.c \
	src/export/hprof_writer.c \
	src/export/inline_tree.c \
	src/export/perf_map.c \
	src/export/symbol_file.c
