libjcoreaddr_a_SOURCES += \
	src/query/address_space.c \
	src/query/address_space.h \
	src/query/chains.h \
	src/query/code.c \
	src/query/code.h \
	src/query/heap_grid.c \
	src/query/heap_grid.h \
	src/query/histogram.c \
	src/query/histogram.h \
	src/query/instances.c \
	src/query/instances.h \
	src/query/instructions.c \
	src/query/instructions.h \
	src/query/label.c \
	src/query/label.h \
	src/query/layout.c \
	src/query/layout.h \
	src/query/locks.c \
	src/query/locks.h \
	src/query/names.c \
	src/query/names.h \
	src/query/run.c \
	src/query/run.h \
	src/query/search.c \
	src/query/search.h \
	src/query/stacks.c \
	src/query/stacks.h
