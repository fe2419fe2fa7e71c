libjcoreaddr_a_SOURCES += \
	src/hserr/blame.c \
	src/hserr/blame.h \
	src/hserr/clean.c \
	src/hserr/describe.c \
	src/hserr/describe.h \
	src/hserr/evidence.c \
	src/hserr/evidence.h \
	src/hserr/frames.c \
	src/hserr/header.c \
	src/hserr/log.c \
	src/hserr/log.h \
	src/hserr/mask.c \
	src/hserr/parse.c \
	src/hserr/parse.h \
	src/hserr/parts.h \
	src/hserr/process.c \
	src/hserr/rules.c \
	src/hserr/rules.h \
	src/hserr/stored.c \
	src/hserr/stored.h \
	src/hserr/thread.c \
	src/hserr/words.c \
	src/hserr/words.h
