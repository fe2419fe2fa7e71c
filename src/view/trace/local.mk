libjcoreaddr_a_SOURCES += \
	src/view/trace/annotate.c \
	src/view/trace/profile.c
