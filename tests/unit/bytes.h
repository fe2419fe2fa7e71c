/* Builds the input of a decoder. The encoders follow the formats, and share no code with src. */
#pragma once

#include "unit.h"

struct bytes {
	size_t size;
	uint8_t data[8192];
};

/* From pairs of hex digits, with any spaces between the pairs. */
struct bytes bytes_of_hex(const char *hex);

/* Up to `max_size` bytes, among which those that mean most to UNSIGNED5 are frequent. */
struct bytes random_bytes(size_t max_size);

void put_bytes(struct bytes *bytes, const void *source, size_t size);

/* A little-endian integer of `size` bytes. */
void put_integer(struct bytes *bytes, uint64_t value, size_t size);

/* From JDK 20 the bias is 1: no byte of a packed integer is zero. */
void put_unsigned5(struct bytes *bytes, uint32_t value, unsigned bias);
void put_signed5(struct bytes *bytes, int32_t value, unsigned bias);

static inline unsigned bias_of_release(unsigned release)
{
	return release < 20 ? 0 : 1;
}
