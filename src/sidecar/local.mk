libjcoreaddr_a_SOURCES += \
	src/sidecar/frames.c \
	src/sidecar/heap_store.c \
	src/sidecar/reader.c \
	src/sidecar/writer.c
