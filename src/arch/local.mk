arch_sources = \
	src/arch/arch.c \
	src/arch/x86_64.c \
	src/arch/x86_decoder.c

libjcoreaddr_a_SOURCES += $(arch_sources)
