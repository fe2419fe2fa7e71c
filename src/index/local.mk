libjcoreaddr_a_SOURCES += \
	src/index/access.c \
	src/index/answer.c \
	src/index/open.c \
	src/index/resolve.c \
	src/index/resolve_heap.c \
	src/index/resolve_native.c \
	src/index/write.c
