#include "arch/arch.h"

/* Each is defined in the file of its name. */
extern const struct arch arch_x86_64, arch_aarch64;

static const struct arch *const supported[] = { &arch_x86_64, &arch_aarch64 };

const struct arch *arch_of_machine(uint16_t elf_machine)
{
	for (size_t i = 0; i < COUNT_OF(supported); i++)
		if (supported[i]->elf_machine == elf_machine)
			return supported[i];
	return NULL;
}

static bool starts_with_one_of(const char *name, const char *const *starts)
{
	for (; *starts; starts++)
		if (!strncasecmp(name, *starts, strlen(*starts)))
			return true;
	return false;
}

const struct arch *arch_of_log(const char *name)
{
	for (size_t i = 0; name && i < COUNT_OF(supported); i++)
		if (starts_with_one_of(name, supported[i]->family_names))
			return supported[i];
	return NULL;
}

bool is_logged_pc(const char *register_name)
{
	for (size_t i = 0; i < COUNT_OF(supported); i++)
		if (starts_with_one_of(register_name, supported[i]->family_pc_names))
			return true;
	/* Logs of the CPUs without a descriptor use the plain name. */
	return !strncasecmp(register_name, "pc", 2);
}

bool has_mark_of_32_bits(const char *log_text)
{
	for (size_t i = 0; i < COUNT_OF(supported); i++)
		for (const char *const *mark = supported[i]->marks_of_32_bits; *mark; mark++)
			if (strstr(log_text, *mark))
				return true;
	return false;
}

const struct arch *arch_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(supported); i++)
		if (!strcmp(supported[i]->log_name, name))
			return supported[i];
	return NULL;
}

const struct arch *arch_of_host(void)
{
#ifdef __x86_64__
	return &arch_x86_64;
#elif defined(__aarch64__)
	return &arch_aarch64;
#else
	return NULL;
#endif
}
