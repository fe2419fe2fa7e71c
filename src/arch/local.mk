arch_sources = \
	src/arch/aarch64.c \
	src/arch/aarch64_access.c \
	src/arch/aarch64_decoder.c \
	src/arch/aarch64_exits.c \
	src/arch/aarch64_frames.c \
	src/arch/aarch64_machine.c \
	src/arch/aarch64_step.c \
	src/arch/arch.c \
	src/arch/x86_64.c \
	src/arch/x86_decoder.c \
	src/arch/x86_step.c

libjcoreaddr_a_SOURCES += $(arch_sources)
