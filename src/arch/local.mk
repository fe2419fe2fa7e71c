arch_sources =

libjcoreaddr_a_SOURCES += $(arch_sources) \
	src/arch/instruction.c \
	src/arch/instruction.h
