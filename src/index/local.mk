libjcoreaddr_a_SOURCES += \
	src/index/access.c \
	src/index/answer.c \
	src/index/answer.h \
	src/index/format.h \
	src/index/index.h \
	src/index/open.c \
	src/index/resolve.c \
	src/index/resolve.h \
	src/index/resolve_heap.c \
	src/index/resolve_heap.h \
	src/index/write.c
