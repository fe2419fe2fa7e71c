#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define MAX_DIGITS 20

static inline void add_digits(struct text *text, uint64_t value)
{
	char digits[MAX_DIGITS];
	size_t first = sizeof(digits);
	do {
		digits[--first] = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	text_bytes(text, digits + first, sizeof(digits) - first);
}

void text_number(struct text *text, const char *before, uint64_t value)
{
	text_add(text, before);
	add_digits(text, value);
}

void text_signed(struct text *text, const char *before, int64_t value)
{
	text_add(text, before);
	if (value < 0)
		text_char(text, '-');
	add_digits(text, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void text_format(struct text *text, const char *format, ...)
{
	char *formatted;
	va_list args;
	va_start(args, format);
	int length = vasprintf(&formatted, format, args);
	va_end(args);
	if (length < 0) {
		text->failed = true;
		return;
	}
	text_bytes(text, formatted, length);
	free(formatted);
}

void text_size(struct text *text, const char *before, uint64_t bytes)
{
	static const char *const units[] = { "KiB", "MiB", "GiB", "TiB" };
	if (bytes < KIB) {
		text_format(text, "%s%" PRIu64 " B", before, bytes);
		return;
	}
	double amount = (double)bytes / KIB;
	size_t unit = 0;
	for (; amount >= KIB && unit + 1 < COUNT_OF(units); unit++)
		amount /= KIB;
	text_format(text, "%s%.1f %s", before, amount, units[unit]);
}

void text_end_column(struct text *text, size_t start, size_t width)
{
	size_t characters = 0;
	for (size_t i = start; i < text->count; i++)
		characters += (text->items[i] & 0xc0) != 0x80;
	for (; characters < width; characters++)
		text_char(text, ' ');
	text_add(text, "  ");
}

const char *text_string(struct text *text)
{
	text_char(text, '\0');
	if (text->failed)
		return "";
	text->count--;
	return text->items;
}
