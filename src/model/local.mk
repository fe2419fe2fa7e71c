model_sources = \
	src/model/chunk.c \
	src/model/chunk_builder.c \
	src/model/java_string.c \
	src/model/java_types.c \
	src/model/ledger.c \
	src/model/masking.c \
	src/model/model.c \
	src/model/secret_forms.c \
	src/model/sweep.c

libjcoreaddr_a_SOURCES += $(model_sources)
