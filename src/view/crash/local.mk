libjcoreaddr_a_SOURCES += \
	src/view/crash/findings.c \
	src/view/crash/findings.h \
	src/view/crash/record.c \
	src/view/crash/record.h \
	src/view/crash/screen.c \
	src/view/crash/screen.h
