libjcoreaddr_a_SOURCES += \
	src/query/crash/crash.c \
	src/query/crash/crash.h \
	src/query/crash/fault.c \
	src/query/crash/fault.h \
	src/query/crash/from_core.c \
	src/query/crash/from_core.h \
	src/query/crash/groups.c \
	src/query/crash/groups.h
