/* What the mark word, the first word of an object's header, says. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct mark {
	uint64_t word;
	const char *lock; /* "unlocked", "locked", "monitor", "biasable", "biased" or "marked" */
	bool has_header;  /* else a lock or the collector has put age and hash out of reach */
	unsigned age;
	uint32_t hash; /* 0 until the program asks for the identity hash */
};
