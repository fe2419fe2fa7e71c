libjcoreaddr_a_SOURCES += \
	src/view/crash/findings.c \
	src/view/crash/record.c \
	src/view/crash/screen.c
