/*
 * Errors are values: a function that can fail returns NULL or an error that its caller owns.
 * An error gains context on its way up and is printed by the command line alone.
 */
#pragma once

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* What a program can act on. The text is for people, and may change. */
enum error_code {
	ERROR_NO_MEMORY = 1,
	ERROR_SYSTEM,      /* a call of the operating system or of the JVM failed */
	ERROR_USAGE,       /* an argument is malformed, or does not go with the others */
	ERROR_NOT_FOUND,   /* no class, method, epoch or object fits what was asked for */
	ERROR_WRONG_INPUT, /* a file is of another kind, or of another process */
	ERROR_LACKING,     /* an input does not hold what the question needs */
	ERROR_DAMAGED,     /* an input is cut short or corrupt */
	ERROR_UNSUPPORTED, /* an input may be sound, but this build cannot read it */
	ERROR_LIMIT,       /* an input or an output is past a stated limit */
};

struct error;

struct error *error_new(enum error_code code, const char *format, ...) PRINTF_LIKE(2)
	__attribute__((returns_nonnull));

/* Gives "MESSAGE: strerror(errno)", with the code ERROR_SYSTEM. */
struct error *error_from_errno(const char *format, ...) PRINTF_LIKE(1)
	__attribute__((returns_nonnull));

/* Gives "CONTEXT: CAUSE" with the code of the cause, which it consumes. A NULL cause stays NULL. */
struct error *error_wrap(struct error *cause, const char *format, ...) PRINTF_LIKE(2);

/* Allocates nothing. */
struct error *error_out_of_memory(void) __attribute__((returns_nonnull));

enum error_code error_code(const struct error *err);
const char *error_message(const struct error *err);
void error_free(struct error *err);
