libjcoreaddr_a_SOURCES += \
	src/stream/codec.c \
	src/stream/package.c \
	src/stream/stream.c
