libjcoreaddr_a_SOURCES += \
	src/ingest/from_core.c \
	src/ingest/from_core.h \
	src/ingest/from_log.c \
	src/ingest/from_log.h \
	src/ingest/ingest.c \
	src/ingest/ingest.h \
	src/ingest/input.c \
	src/ingest/input.h \
	src/ingest/join_time.c \
	src/ingest/join_time.h \
	src/ingest/log_match.c \
	src/ingest/log_match.h \
	src/ingest/log_symbols.c \
	src/ingest/log_symbols.h \
	src/ingest/migrate.c \
	src/ingest/migrate.h \
	src/ingest/open_core.c \
	src/ingest/open_core.h \
	src/ingest/saved_image.c \
	src/ingest/saved_image.h \
	src/ingest/stacks.c \
	src/ingest/stacks.h \
	src/ingest/with_sidecar.c \
	src/ingest/with_sidecar.h
