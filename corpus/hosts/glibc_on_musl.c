/* What a JDK built for glibc, and Debian's libz, libstdc++ and libgcc_s, use and musl lacks. */
#include <dlfcn.h>
#include <locale.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

/* The C names stay clear of reserved identifiers and of what the headers declare. */
#define PROVIDE(type, name, ...)                                                                   \
	type provided_##name(__VA_ARGS__) __asm__(#name);                                          \
	type provided_##name(__VA_ARGS__)
#define UNUSED __attribute__((unused))

char is_single_threaded __asm__("__libc_single_threaded");

PROVIDE(char *, __strdup, const char *text)
{
	return strdup(text);
}

PROVIDE(char *, __strtok_r, char *text, const char *separators, char **rest)
{
	return strtok_r(text, separators, rest);
}

PROVIDE(const char *, __rawmemchr, const char *bytes, int wanted)
{
	return memchr(bytes, wanted, PTRDIFF_MAX);
}

PROVIDE(size_t, __strftime_l, char *out, size_t size, const char *format, const struct tm *time,
	locale_t locale)
{
	return strftime_l(out, size, format, time, locale);
}

PROVIDE(int, __vsnprintf_chk, char *out, size_t size, UNUSED int level, UNUSED size_t room,
	const char *format, va_list arguments)
{
	return vsnprintf(out, size, format, arguments);
}

PROVIDE(int, __snprintf_chk, char *out, size_t size, UNUSED int level, UNUSED size_t room,
	const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	int length = vsnprintf(out, size, format, arguments);
	va_end(arguments);
	return length;
}

PROVIDE(void *, __sched_cpualloc, size_t cpus)
{
	return calloc(cpus / 64 + 1, sizeof(uint64_t));
}

PROVIDE(void, __sched_cpufree, void *set)
{
	free(set);
}

PROVIDE(void *, dlvsym, void *library, const char *name, UNUSED const char *version)
{
	return dlsym(library, name);
}

PROVIDE(uint32_t, arc4random, void)
{
	uint32_t number;
	if (getrandom(&number, sizeof(number), 0) != sizeof(number))
		abort();
	return number;
}

PROVIDE(int, malloc_trim, UNUSED size_t kept)
{
	return 0;
}

PROVIDE(const char *, gnu_get_libc_version, void)
{
	return "musl";
}

PROVIDE(const char *, gnu_get_libc_release, void)
{
	return "stable";
}

/* The JVM throws no C++ exception, which is all that libgcc_s needs this for. */
PROVIDE(int, _dl_find_object, UNUSED void *address, UNUSED void *result)
{
	return -1;
}

/* Destructors of thread-local objects are not run. */
PROVIDE(int, __cxa_thread_atexit_impl, UNUSED void (*destroy)(void *), UNUSED void *object,
	UNUSED void *library)
{
	return 0;
}

PROVIDE(int, __getpagesize, void)
{
	return getpagesize();
}

/* libgcc_s exports these two under old versions, which musl's loader does not bind. */
uint32_t cpu_model[4] __asm__("__cpu_model");

PROVIDE(int, __cpu_indicator_init, void)
{
	return 0;
}
