libjcoreaddr_a_SOURCES += \
	src/heap/findings.c \
	src/heap/graph.c \
	src/heap/inspection.c \
	src/heap/live.c \
	src/heap/reach.c \
	src/heap/refs.c \
	src/heap/roots.c \
	src/heap/values.c \
	src/heap/verify.c \
	src/heap/verify_heap.c
