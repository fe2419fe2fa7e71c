libjcoreaddr_a_SOURCES += \
	src/view/code.c \
	src/view/code.h \
	src/view/frames.c \
	src/view/frames.h \
	src/view/histo.c \
	src/view/histo.h \
	src/view/info.c \
	src/view/info.h \
	src/view/instructions.c \
	src/view/instructions.h \
	src/view/label.h \
	src/view/label_records.c \
	src/view/label_text.c \
	src/view/layout.c \
	src/view/layout.h \
	src/view/lookup.c \
	src/view/lookup.h \
	src/view/objects.c \
	src/view/objects.h \
	src/view/report.c \
	src/view/report.h \
	src/view/threads.h \
	src/view/threads_records.c \
	src/view/threads_text.c
