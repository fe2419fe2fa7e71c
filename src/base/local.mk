base_sources = \
	src/base/cleanup.h \
	src/base/cursor.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file.c \
	src/base/file.h \
	src/base/hex.c \
	src/base/hex.h \
	src/base/id_map.c \
	src/base/id_map.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/numbers.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/search.h \
	src/base/string_pool.c \
	src/base/string_pool.h \
	src/base/text.c \
	src/base/text.h \
	src/base/turnstile.c \
	src/base/turnstile.h \
	src/base/vector.c \
	src/base/vector.h

libjcoreaddr_a_SOURCES += $(base_sources)
