#include "agent/options.h"

#include <ctype.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/numbers.h"

#define SMALLEST_LIMIT KIB

static struct error *set_file(struct agent_options *options, const char *pattern)
{
	const char *pid = strstr(pattern, "%p");
	int length = pid ? snprintf(options->file, sizeof(options->file), "%.*s%d%s",
				    (int)(pid - pattern), pattern, getpid(), pid + 2)
			 : snprintf(options->file, sizeof(options->file), "%s", pattern);
	if (length <= 0 || (size_t)length >= sizeof(options->file))
		return error_new(ERROR_USAGE, "file= needs a path of at most %d bytes",
				 PATH_MAX - 1);
	return NULL;
}

static struct error *set_limit(struct agent_options *options, const char *text)
{
	static const char units[] = "kmgt";
	char *end;
	uint64_t count = strtoull(text, &end, 10);
	const char *unit = *end ? strchr(units, tolower((uint8_t)*end)) : NULL;
	uint64_t scale = unit ? KIB << 10 * (unit - units) : 1;
	if (!isdigit((uint8_t)*text) || end[!!unit] ||
	    __builtin_mul_overflow(count, scale, &options->max_size) ||
	    options->max_size < SMALLEST_LIMIT)
		return error_new(ERROR_USAGE,
				 "max= takes a size of at least 1k, such as 500m or 2g, not '%s'",
				 text);
	return NULL;
}

static struct error *set_option(struct agent_options *options, char *option)
{
	const char *name = strsep(&option, "="), *value = option ? option : "";
	if (!strcmp(name, "file"))
		return set_file(options, value);
	if (!strcmp(name, "max"))
		return set_limit(options, value);
	if (strcmp(name, "heap") != 0)
		return error_new(
			ERROR_USAGE,
			"unknown option '%s'; the options are file=PATH, heap=on|off and max=SIZE",
			name);
	options->heap = !strcmp(value, "on");
	return options->heap || !strcmp(value, "off")
		       ? NULL
		       : error_new(ERROR_USAGE, "heap= takes on or off, not '%s'", value);
}

struct error *parse_agent_options(const char *text, struct agent_options *options)
{
	*options = (struct agent_options){ .max_size = UINT64_MAX, .heap = true };
	AUTO_FREE char *copy = strdup(text ? text : "");
	struct error *err = copy ? set_file(options, "jcoreaddr-%p.jcs") : error_out_of_memory();
	for (char *rest = copy, *option; !err && (option = strsep(&rest, ","));)
		err = *option ? set_option(options, option) : NULL;
	return err;
}
