#include "emit/escape.h"

#define NOT_UTF8 UINT32_MAX
#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00
#define SURROGATE_COUNT 0x400
#define FIRST_SUPPLEMENTARY 0x10000
#define LAST_CODE_POINT 0x10ffff

struct character {
	uint32_t code; /* NOT_UTF8 for one invalid byte */
	unsigned length;
};

static bool within(uint32_t code, uint32_t first, uint32_t count)
{
	return code - first < count;
}

static struct character decode_sequence(const uint8_t *bytes)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, FIRST_SUPPLEMENTARY };
	const struct character invalid = { NOT_UTF8, 1 };
	if (bytes[0] < 0x80)
		return (struct character){ bytes[0], 1 };
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return invalid;

	unsigned length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t code = bytes[0] & (0x7fU >> length);
	for (unsigned i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return invalid;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	bool java_nul = length == 2 && code == 0;
	if ((code < smallest[length] && !java_nul) || code > LAST_CODE_POINT)
		return invalid;
	return (struct character){ code, length };
}

/* Java writes a supplementary character as two three-byte surrogates. */
static struct character decode(const uint8_t *bytes)
{
	struct character first = decode_sequence(bytes);
	if (!within(first.code, HIGH_SURROGATE, SURROGATE_COUNT))
		return first;
	struct character second = decode_sequence(bytes + first.length);
	if (!within(second.code, LOW_SURROGATE, SURROGATE_COUNT))
		return first;
	uint32_t above = (first.code - HIGH_SURROGATE) << 10 | (second.code - LOW_SURROGATE);
	return (struct character){ FIRST_SUPPLEMENTARY + above, first.length + second.length };
}

/* C0, DEL and C1; then the line separators and the marks that reorder text. */
static bool is_control(uint32_t code)
{
	return code < 0x20 || within(code, 0x7f, 0x21) || code == 0x61c ||
	       within(code, 0x200e, 2) || within(code, 0x2028, 7) || within(code, 0x2066, 4);
}

static void add_supplementary(struct text *text, uint32_t code)
{
	text_char(text, (char)(0xf0 | code >> 18));
	for (int shift = 12; shift >= 0; shift -= 6)
		text_char(text, (char)(0x80 | (code >> shift & 0x3f)));
}

/* Returns the bytes consumed. */
static unsigned add_special(struct text *text, const char *raw, bool json)
{
	struct character c = decode((const uint8_t *)raw);
	bool surrogate = within(c.code, HIGH_SURROGATE, 2 * SURROGATE_COUNT);
	if (json && (c.code == NOT_UTF8 || surrogate))
		text_add(text, "\\ufffd");
	else if (json && (c.code == '"' || c.code == '\\'))
		text_format(text, "\\%c", *raw);
	else if (c.code == NOT_UTF8)
		text_format(text, "\\x%02x", (uint8_t)*raw);
	else if (surrogate || is_control(c.code))
		text_format(text, "\\u%04x", c.code);
	else if (c.code >= FIRST_SUPPLEMENTARY)
		add_supplementary(text, c.code);
	else
		text_bytes(text, raw, c.length);
	return c.length;
}

static inline bool is_plain(uint8_t byte, bool json)
{
	return byte >= ' ' && byte <= '~' && !(json && (byte == '"' || byte == '\\'));
}

static inline void add_escaped(struct text *text, const char *raw, bool json)
{
	while (*raw) {
		size_t plain = 0;
		while (is_plain(raw[plain], json))
			plain++;
		text_bytes(text, raw, plain);
		raw += plain;
		if (*raw)
			raw += add_special(text, raw, json);
	}
}

void text_name(struct text *text, const char *before, const char *raw)
{
	text_add(text, before);
	add_escaped(text, raw, false);
}

void text_json(struct text *text, const char *raw)
{
	text_char(text, '"');
	add_escaped(text, raw, true);
	text_char(text, '"');
}

void text_json_in_html(struct text *text, const struct text *json)
{
	for (size_t i = 0; i < json->count; i++) {
		if (json->items[i] == '<')
			text_add(text, "\\u003c");
		else
			text_char(text, json->items[i]);
	}
	text->failed |= json->failed;
}

void text_csv(struct text *text, const char *raw)
{
	size_t start = text->count;
	add_escaped(text, raw, false);
	text_seal_csv(text, start);
}

void text_seal_csv(struct text *text, size_t start)
{
	const char *cell = text_string(text);
	if (text->failed)
		return;
	cell += start;
	bool formula = strspn(cell + strspn(cell, " "), "=+-@") > 0;
	/* Some locales split cells at a semicolon. */
	if (!formula && !strpbrk(cell, "\",;"))
		return;

	AUTO_FREE char *copy = strdup(cell);
	if (!copy) {
		text->failed = true;
		return;
	}
	text->count = start;
	text_add(text, formula ? "\"'" : "\"");
	for (const char *c = copy; *c; c++) {
		if (*c == '"')
			text_char(text, '"');
		text_char(text, *c);
	}
	text_char(text, '"');
}
