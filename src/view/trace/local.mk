libjcoreaddr_a_SOURCES += \
	src/view/trace/annotate.c \
	src/view/trace/annotate.h \
	src/view/trace/profile.c \
	src/view/trace/profile.h
