#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"

struct error {
	enum error_code code;
	char *message;
};

static struct error out_of_memory = { ERROR_NO_MEMORY, "out of memory" };

struct error *error_out_of_memory(void)
{
	return &out_of_memory;
}

__attribute__((format(printf, 3, 0))) static struct error *
compose(enum error_code code, const char *cause, const char *format, va_list args)
{
	char *formatted;
	if (vasprintf(&formatted, format, args) < 0)
		return &out_of_memory;
	AUTO_FREE char *context = formatted;
	struct error *err = malloc(sizeof(*err));
	if (err && asprintf(&err->message, "%s%s%s", context, *cause ? ": " : "", cause) >= 0) {
		err->code = code;
		return err;
	}
	free(err);
	return &out_of_memory;
}

struct error *error_new(enum error_code code, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	struct error *err = compose(code, "", format, args);
	va_end(args);
	return err;
}

struct error *error_from_errno(const char *format, ...)
{
	const char *cause = strerror(errno);
	va_list args;
	va_start(args, format);
	struct error *err = compose(ERROR_SYSTEM, cause, format, args);
	va_end(args);
	return err;
}

struct error *error_wrap(struct error *cause, const char *format, ...)
{
	if (!cause)
		return NULL;
	va_list args;
	va_start(args, format);
	struct error *err = compose(cause->code, cause->message, format, args);
	va_end(args);
	error_free(cause);
	return err;
}

enum error_code error_code(const struct error *err)
{
	return err->code;
}

const char *error_message(const struct error *err)
{
	return err->message;
}

void error_free(struct error *err)
{
	if (!err || err == &out_of_memory)
		return;
	free(err->message);
	free(err);
}
