model_sources = \
	src/model/chunk.c \
	src/model/chunk.h \
	src/model/chunk_builder.c \
	src/model/chunk_builder.h \
	src/model/java_string.c \
	src/model/java_string.h \
	src/model/java_types.c \
	src/model/java_types.h \
	src/model/mark_word.h \
	src/model/masking.c \
	src/model/masking.h \
	src/model/model.c \
	src/model/model.h \
	src/model/oops.h \
	src/model/process_map.h \
	src/model/records.h \
	src/model/roots.h \
	src/model/secret_forms.c \
	src/model/secret_forms.h \
	src/model/sweep.c \
	src/model/sweep.h \
	src/model/vm_image.h

libjcoreaddr_a_SOURCES += $(model_sources)
