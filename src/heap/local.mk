libjcoreaddr_a_SOURCES += \
	src/heap/findings.c \
	src/heap/findings.h \
	src/heap/graph.c \
	src/heap/graph.h \
	src/heap/inspection.c \
	src/heap/inspection.h \
	src/heap/live.c \
	src/heap/live.h \
	src/heap/reach.c \
	src/heap/reach.h \
	src/heap/references.h \
	src/heap/refs.c \
	src/heap/refs.h \
	src/heap/roots.c \
	src/heap/roots.h \
	src/heap/values.c \
	src/heap/values.h \
	src/heap/verify.c \
	src/heap/verify.h \
	src/heap/verify_heap.c \
	src/heap/verify_heap.h
