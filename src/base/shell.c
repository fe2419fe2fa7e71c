#include "base/shell.h"

#define UNQUOTED "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/+:@"

/* The length of the character at `bytes` if a terminal shows it as itself, or 0. */
static size_t visible_length(const uint8_t *bytes)
{
	if (*bytes < 0x80)
		return *bytes >= ' ' && *bytes <= '~';
	size_t length = *bytes >> 5 == 6 ? 2 : *bytes >> 4 == 14 ? 3 : 0;
	uint32_t code = *bytes & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if (bytes[i] >> 6 != 2)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	/* Left out are the controls, the marks that reorder text, and the surrogates. */
	bool is_visible = code >= (length == 2 ? 0xa0 : 0x800) && code != 0x61c &&
			  (code < 0x2000 || code > 0x206f) && code >> 11 != 0xd800 >> 11;
	return is_visible ? length : 0;
}

static void add_quoted(struct text *text, const char *word)
{
	text_char(text, '\'');
	while (*word) {
		size_t length = visible_length((const uint8_t *)word);
		if (*word == '\'')
			text_add(text, "'\\''");
		else if (length)
			text_bytes(text, word, length);
		else
			text_format(text, "'$'\\x%02x''", (uint8_t)*word);
		word += length ?: 1;
	}
	text_char(text, '\'');
}

void text_shell_path(struct text *text, const char *before, const char *path, const char *suffix)
{
	/* tar reads HOST:FILE from another machine. */
	bool misleads = *path == '-' || path[strcspn(path, ":/")] == ':';
	AUTO_TEXT whole = { 0 };
	text_format(&whole, "%s%s%s", misleads ? "./" : "", path, suffix);
	const char *word = text_string(&whole);
	text_add(text, before);
	if (word[strspn(word, UNQUOTED)])
		add_quoted(text, word);
	else
		text_add(text, word);
	text->failed |= whole.failed;
}
