libjcoreaddr_a_SOURCES += \
	src/query/crash/crash.c \
	src/query/crash/crash.h \
	src/query/crash/crash_from_core.c
