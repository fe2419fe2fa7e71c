libjcoreaddr_a_SOURCES += \
	src/emit/emit.c \
	src/emit/emit.h \
	src/emit/escape.c \
	src/emit/escape.h \
	src/emit/output.c \
	src/emit/output.h
