libjcoreaddr_a_SOURCES += \
	src/trace/block.c \
	src/trace/clock.c \
	src/trace/dialect.c \
	src/trace/engine.c \
	src/trace/events.c \
	src/trace/heat.c \
	src/trace/history.c \
	src/trace/overview.c \
	src/trace/profile.c \
	src/trace/profile_keys.c \
	src/trace/provenance.c \
	src/trace/reader.c \
	src/trace/remarks.c \
	src/trace/sites.c \
	src/trace/spans.c \
	src/trace/survey.c \
	src/trace/syntax_columns.c \
	src/trace/syntax_dynamorio.c \
	src/trace/syntax_perf.c \
	src/trace/syntax_pin.c \
	src/trace/syntax_valgrind.c \
	src/trace/tally.c
