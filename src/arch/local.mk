arch_sources = \
	src/arch/arch.c \
	src/arch/arch.h \
	src/arch/instruction.h \
	src/arch/x86_64.c \
	src/arch/x86_decoder.c \
	src/arch/x86_decoder.h

libjcoreaddr_a_SOURCES += $(arch_sources)
