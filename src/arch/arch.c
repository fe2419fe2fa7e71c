#include "arch/arch.h"

/* Each is defined in the file of its name. */
extern const struct arch arch_x86_64;

static const struct arch *const supported[] = { &arch_x86_64 };

const struct arch *arch_of_machine(uint16_t elf_machine)
{
	for (size_t i = 0; i < COUNT_OF(supported); i++)
		if (supported[i]->elf_machine == elf_machine)
			return supported[i];
	return NULL;
}

const struct arch *arch_of_log(const char *name)
{
	for (size_t i = 0; name && i < COUNT_OF(supported); i++)
		for (const char *const *start = supported[i]->family_names; *start; start++)
			if (!strncasecmp(name, *start, strlen(*start)))
				return supported[i];
	return NULL;
}

const struct arch *arch_of_records(void)
{
	return &arch_x86_64;
}

const struct arch *arch_of_host(void)
{
#ifdef __x86_64__
	return &arch_x86_64;
#else
	return NULL;
#endif
}
