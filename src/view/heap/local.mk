libjcoreaddr_a_SOURCES += \
	src/view/heap/readable.c \
	src/view/heap/readable.h \
	src/view/heap/values.c \
	src/view/heap/values.h \
	src/view/heap/verify_write.c
