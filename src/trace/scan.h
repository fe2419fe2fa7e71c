/*
 * Steps through the text of one line. A step that does not match returns false. Steps that read
 * hex need TEXT_PADDING readable bytes after the text.
 */
#pragma once

#include <string.h>
#include <strings.h>

#include "base/hex.h"
#include "base/numbers.h"

struct scan {
	const char *next;
	const char *end;
};

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline size_t scan_length(struct scan scan)
{
	return scan.end - scan.next;
}

/* Splits off the next line, without its ending. False if the text is used up. */
static inline bool scan_line(struct scan *text, struct scan *line)
{
	if (text->next == text->end)
		return false;
	const char *newline = memchr(text->next, '\n', scan_length(*text));
	*line = (struct scan){ text->next, newline ? newline : text->end };
	text->next = newline ? newline + 1 : text->end;
	line->end -= line->end > line->next && line->end[-1] == '\r';
	return true;
}

/* False if there were no blanks. */
static inline bool scan_blanks(struct scan *scan)
{
	const char *start = scan->next;
	while (scan->next < scan->end && is_blank(*scan->next))
		scan->next++;
	return scan->next > start;
}

/* Whether only blanks or a comment are left. */
static inline bool scan_done(struct scan *scan)
{
	scan_blanks(scan);
	return scan->next == scan->end || *scan->next == '#' ||
	       (*scan->next == '/' && scan_length(*scan) > 1 && scan->next[1] == '/');
}

/* The steps below skip leading blanks. */

static inline bool scan_char(struct scan *scan, char c)
{
	scan_blanks(scan);
	bool found = scan->next < scan->end && *scan->next == c;
	scan->next += found;
	return found;
}

/* Ignores upper and lower case. */
static inline bool scan_text(struct scan *scan, const char *text)
{
	scan_blanks(scan);
	size_t length = strlen(text);
	bool found = scan_length(*scan) >= length && !strncasecmp(scan->next, text, length);
	scan->next += found ? length : 0;
	return found;
}

/* glibc's %p prints 0 as "(nil)". */
ALWAYS_INLINE bool scan_hex(struct scan *scan, uint64_t *value)
{
	scan_blanks(scan);
	const char *stop = parse_padded_hex(scan->next, scan->end, value);
	if (LIKELY(stop)) {
		scan->next = stop;
		return true;
	}
	return scan_text(scan, "(nil)");
}

static inline bool scan_decimal(struct scan *scan, uint64_t *value)
{
	scan_blanks(scan);
	const char *start = scan->next;
	bool overflow = false;
	for (*value = 0; scan->next < scan->end && is_digit(*scan->next); scan->next++)
		overflow |= __builtin_mul_overflow(*value, 10, value) ||
			    __builtin_add_overflow(*value, *scan->next - '0', value);
	return scan->next > start && !overflow;
}

/* Takes the text up to the next blank. */
static inline bool scan_word(struct scan *scan, struct scan *word)
{
	scan_blanks(scan);
	word->next = scan->next;
	while (scan->next < scan->end && !is_blank(*scan->next))
		scan->next++;
	word->end = scan->next;
	return word->end > word->next;
}

/* The tests below hold only if nothing else follows in the word. */

static inline bool word_is(struct scan word, const char *text)
{
	return scan_text(&word, text) && word.next == word.end;
}

static inline bool word_is_hex(struct scan word, uint64_t *value)
{
	return scan_hex(&word, value) && word.next == word.end;
}

static inline bool word_is_decimal(struct scan word, uint64_t *value)
{
	return scan_decimal(&word, value) && word.next == word.end;
}

static inline bool word_contains(struct scan word, const char *text)
{
	for (; word.next < word.end; word.next++) {
		struct scan rest = word;
		if (!is_blank(*word.next) && scan_text(&rest, text))
			return true;
	}
	return false;
}

/* Reads seconds such as "8812.000417", and gives nanoseconds. */
static inline bool scan_seconds(struct scan *scan, uint64_t *nanoseconds)
{
	if (!scan_decimal(scan, nanoseconds) || scan->next == scan->end || *scan->next != '.')
		return false;
	scan->next++;
	for (int place = 0; place < 9; place++) {
		bool more = scan->next < scan->end && is_digit(*scan->next);
		*nanoseconds = *nanoseconds * 10 + (more ? *scan->next++ - '0' : 0);
	}
	return true;
}
