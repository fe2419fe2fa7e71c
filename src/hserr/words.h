/* Steps through a line. A step gives NULL if it fails or is given NULL, so steps can be chained. */
#pragma once

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static inline const char *skip_blanks(const char *text)
{
	while (text && (*text == ' ' || *text == '\t'))
		text++;
	return text;
}

/* What follows a prefix and the blanks after it. A blank in the prefix matches any gap. */
static inline const char *skip(const char *text, const char *prefix)
{
	for (; text && *prefix; prefix++)
		text = *prefix == ' ' ? skip_blanks(text) : *text == *prefix ? text + 1 : NULL;
	return skip_blanks(text);
}

static inline const char *find(const char *text, const char *part)
{
	return text ? strstr(text, part) : NULL;
}

/* What follows the first occurrence and the blanks after it, or NULL. */
static inline const char *after(const char *text, const char *part)
{
	text = find(text, part);
	return text ? skip_blanks(text + strlen(part)) : NULL;
}

static inline const char *after_word(const char *text)
{
	return text ? skip_blanks(text + strcspn(text, " \t")) : NULL;
}

/* Reads digits, in base 16 after an optional 0x. Gives what follows them and any blanks. */
static inline const char *take_number(const char *text, int base, uint64_t *value)
{
	char *end;
	if (!text || !(base == 16 ? isxdigit((uint8_t)*text) : isdigit((uint8_t)*text)))
		return NULL;
	*value = strtoull(text, &end, base);
	return skip_blanks(end);
}

/* Hex with 0x, else decimal; 0 if there is none. */
static inline uint64_t number_at(const char *text)
{
	uint64_t value = 0;
	take_number(text, skip(text, "0x") ? 16 : 10, &value);
	return value;
}

/* Reads "0x1, 0x2" with any one character between the numbers. Gives how many there were. */
static inline size_t take_addresses(const char *text, uint64_t *values, size_t most)
{
	size_t count = 0;
	while (count < most && skip(text, "0x") && (text = take_number(text, 16, &values[count]))) {
		count++;
		text = *text ? skip_blanks(text + 1) : NULL;
	}
	return count;
}

/* Whether any of the parts, which a | separates, is in the text. */
bool has_any(const char *text, const char *parts);

/* Whether the text starts with any of such parts, ignoring case. */
bool starts_with_any(const char *text, const char *parts);

/* What follows the last slash or backslash. Takes NULL. */
const char *file_name_of(const char *path);
