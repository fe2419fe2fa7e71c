/*
 * The one place where a target's strings become output. They are any bytes, usually UTF-8 or
 * Java's modified UTF-8. What comes out is valid UTF-8 with no raw control character.
 */
#pragma once

#include "base/text.h"

/* Appends `before`, then the string, with controls as \uNNNN and invalid bytes as \xNN. */
void text_name(struct text *text, const char *before, const char *raw);

/* The same, and then `after`, such as a closing bracket or a newline. */
static inline void text_enclosed(struct text *text, const char *before, const char *raw, char after)
{
	text_name(text, before, raw);
	text_char(text, after);
}

/* A quoted JSON string. Invalid bytes and lone surrogates become U+FFFD. */
void text_json(struct text *text, const char *raw);

/* Copies JSON with each < escaped, so that it cannot end a script element or open a comment. */
void text_json_in_html(struct text *text, const struct text *json);

/* A CSV cell: the terminal's form, quoted if need be, with ' before a would-be formula. */
void text_csv(struct text *text, const char *raw);

/* Makes a CSV cell of what was appended since `start`, which is already safe for a terminal. */
void text_seal_csv(struct text *text, size_t start);
