libjcoreaddr_a_SOURCES += \
	src/view/trace/annotate.c \
	src/view/trace/annotate.h \
	src/view/trace/profile_cells.c \
	src/view/trace/profile_cells.h \
	src/view/trace/profile_output.c \
	src/view/trace/profile_output.h
