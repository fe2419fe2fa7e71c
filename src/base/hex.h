/* Addresses as traces and users write them. Inline, since a trace has two on every line. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/numbers.h"

#define LOWER_CASE_BIT 0x20

/* One more than a hex digit's value; 0 for any other byte. */
extern const uint8_t hex_digit_codes[256];

static inline int has_hex_prefix(const char *text, const char *end)
{
	return end - text >= 2 && text[0] == '0' && (text[1] | LOWER_CASE_BIT) == 'x';
}

/*
 * Reads hex digits of either case after an optional 0x, from text that ends at `end`.
 * Returns where they stop, or NULL if there are none or they exceed 64 bits.
 */
static inline const char *parse_hex(const char *text, const char *end, uint64_t *value)
{
	const ptrdiff_t most_digits = 16;
	text += has_hex_prefix(text, end) ? 2 : 0;
	uint64_t sum = 0;
	const char *next = text;
	for (unsigned code; next < end && (code = hex_digit_codes[(uint8_t)*next]); next++)
		sum = (sum << 4) + code - 1;
	*value = sum;
	for (const char *padding = text; next - padding > most_digits; padding++)
		if (*padding != '0')
			return NULL;
	return next == text ? NULL : next;
}

/* parse_hex() without a branch for each digit. The text has TEXT_PADDING bytes after it. */
ALWAYS_INLINE const char *parse_padded_hex(const char *text, const char *end, uint64_t *value)
{
#ifdef __SSE2__
	const char *digits = text + (has_hex_prefix(text, end) ? 2 : 0);
	__m128i bytes = _mm_loadu_si128((const __m128i *)digits);
	__m128i lower = _mm_or_si128(bytes, _mm_set1_epi8(LOWER_CASE_BIT));
	__m128i is_digit = _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('0' - 1)),
					 _mm_cmplt_epi8(bytes, _mm_set1_epi8('9' + 1)));
	__m128i is_letter = _mm_and_si128(_mm_cmpgt_epi8(lower, _mm_set1_epi8('a' - 1)),
					  _mm_cmplt_epi8(lower, _mm_set1_epi8('f' + 1)));
	ptrdiff_t count = __builtin_ctz(~_mm_movemask_epi8(_mm_or_si128(is_digit, is_letter)));
	count = count < end - digits ? count : end - digits;
	if (count && (count < 16 || !hex_digit_codes[(uint8_t)digits[16]])) {
		__m128i nibbles = _mm_add_epi8(_mm_and_si128(bytes, _mm_set1_epi8(0x0f)),
					       _mm_and_si128(is_letter, _mm_set1_epi8(9)));
		__m128i pairs = _mm_and_si128(
			_mm_or_si128(_mm_slli_epi16(nibbles, 4), _mm_srli_epi16(nibbles, 8)),
			_mm_set1_epi16(0xff));
		*value = __builtin_bswap64(_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs))) >>
			 (64 - 4 * count);
		return digits + count;
	}
#endif
	return parse_hex(text, end, value);
}
