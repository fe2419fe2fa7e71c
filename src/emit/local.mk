libjcoreaddr_a_SOURCES += \
	src/emit/emit.c \
	src/emit/escape.c \
	src/emit/output.c
