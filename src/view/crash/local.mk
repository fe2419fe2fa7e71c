libjcoreaddr_a_SOURCES += \
	src/view/crash/crash_document.c \
	src/view/crash/crash_instruction.c \
	src/view/crash/crash_text.c
