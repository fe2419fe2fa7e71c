/* The characters of a java.lang.String, which lie in an array of their own. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

struct string_characters {
	uint64_t address;
	uint64_t count;
	unsigned size; /* 1 for Latin-1, 2 for UTF-16 */
};

/*
 * `elements` is the part of the array that holds its elements. `coder` is the address of the
 * String's field of that name, or 0 in JDK 8, whose strings are all UTF-16.
 */
struct string_characters string_characters(const struct memory *memory, struct range elements,
					   uint64_t coder);

/* Appends the first `most` characters as modified UTF-8. False if the memory lacks one of them. */
bool append_characters(struct text *text, const struct memory *memory,
		       struct string_characters characters, uint64_t most);
