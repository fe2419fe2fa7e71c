libjcoreaddr_a_SOURCES += \
	src/view/heap/inspection.c \
	src/view/heap/refs.c \
	src/view/heap/values.c \
	src/view/heap/verification.c
