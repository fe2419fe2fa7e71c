libjcoreaddr_a_SOURCES += \
	src/core/address_space.c \
	src/core/code_walk.c \
	src/core/core.c \
	src/core/debug_file.c \
	src/core/describe.c \
	src/core/dump.c \
	src/core/file_match.c \
	src/core/file_search.c \
	src/core/from_map.c \
	src/core/jdk_build.c \
	src/core/jump_symbols.c \
	src/core/link_map.c \
	src/core/malloc_arenas.c \
	src/core/malloc_chunks.c \
	src/core/malloc_lists.c \
	src/core/malloc_search.c \
	src/core/mapped_file.c \
	src/core/mappings.c \
	src/core/module.c \
	src/core/native_lines.c \
	src/core/native_symbols.c \
	src/core/natives.c \
	src/core/stacks.c \
	src/core/symbol_table.c \
	src/core/thread_ids.c \
	src/core/unwind.c \
	src/core/unwind_by_code.c
