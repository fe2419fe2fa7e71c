libjcoreaddr_a_SOURCES += \
	src/target/from_core.c \
	src/target/from_core.h \
	src/target/from_log.c \
	src/target/from_log.h \
	src/target/handle.h \
	src/target/input.c \
	src/target/input.h \
	src/target/join_time.c \
	src/target/join_time.h \
	src/target/log_match.c \
	src/target/log_match.h \
	src/target/log_symbols.c \
	src/target/log_symbols.h \
	src/target/migrate.c \
	src/target/migrate.h \
	src/target/options.h \
	src/target/saved_image.c \
	src/target/saved_image.h \
	src/target/stacks.c \
	src/target/stacks.h \
	src/target/target.c \
	src/target/target.h \
	src/target/with_sidecar.c \
	src/target/with_sidecar.h
