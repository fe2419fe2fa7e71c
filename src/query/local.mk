libjcoreaddr_a_SOURCES += \
	src/query/histogram.c \
	src/query/histogram.h \
	src/query/names.c \
	src/query/names.h \
	src/query/search.c \
	src/query/search.h \
	src/query/stacks.c \
	src/query/stacks.h
