#include "bytes.h"

#include <stdlib.h>
#include <string.h>

struct bytes bytes_of_hex(const char *hex)
{
	struct bytes bytes = { 0 };
	for (; *(hex += strspn(hex, " ")); hex += 2) {
		const char pair[] = { hex[0], hex[1], '\0' };
		assert_int_equal(strspn(pair, "0123456789abcdef"), 2);
		put_integer(&bytes, strtoul(pair, NULL, 16), 1);
	}
	return bytes;
}

struct bytes random_bytes(size_t max_size)
{
	static const uint8_t notable[] = { 0, 1, 2, 3, 4, 191, 192, 255 };
	struct bytes bytes = { 0 };
	for (size_t left = random_below(max_size + 1); left; left--) {
		uint8_t byte = random_u32();
		put_integer(&bytes, random_below(2) ? byte : notable[byte % sizeof(notable)], 1);
	}
	return bytes;
}

void put_bytes(struct bytes *bytes, const void *source, size_t size)
{
	assert_true(size <= sizeof(bytes->data) - bytes->size);
	memcpy(bytes->data + bytes->size, source, size);
	bytes->size += size;
}

void put_integer(struct bytes *bytes, uint64_t value, size_t size)
{
	put_bytes(bytes, &value, size);
}

/*
 * UNSIGNED5 is Pack200's coding (B, H) = (5, 64). A value is the sum of its digits, each times a
 * power of 64. The 64 highest digits announce one more, except in the fifth place.
 */
void put_unsigned5(struct bytes *bytes, uint32_t value, unsigned bias)
{
	const uint32_t high_digits = 64, low_digits = 256 - high_digits - bias;
	for (unsigned place = 1; place < 5 && value >= low_digits; place++) {
		uint32_t digit = low_digits + (value - low_digits) % high_digits;
		put_integer(bytes, digit + bias, 1);
		value = (value - digit) / high_digits;
	}
	put_integer(bytes, value + bias, 1);
}

/* Zigzag order is 0, -1, 1, -2, 2 and so on. */
void put_signed5(struct bytes *bytes, int32_t value, unsigned bias)
{
	int64_t twice = 2 * (int64_t)value;
	put_unsigned5(bytes, value < 0 ? -twice - 1 : twice, bias);
}
