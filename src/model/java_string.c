#include "model/java_string.h"

#include "model/java_types.h"

struct string_characters string_characters(const struct memory *memory, struct range elements,
					   uint64_t coder)
{
	unsigned size = coder && !memory_unsigned(memory, coder, 1) ? 1 : 2;
	return (struct string_characters){ elements.start, (elements.end - elements.start) / size,
					   size };
}

bool append_characters(struct text *text, const struct memory *memory,
		       struct string_characters characters, uint64_t most)
{
	for (uint64_t i = 0; i < MIN(characters.count, most); i++) {
		uint16_t unit = 0;
		char bytes[3];
		if (!memory_read(memory, characters.address + i * characters.size, &unit,
				 characters.size))
			return false;
		text_bytes(text, bytes, put_utf16_unit(bytes, unit) - bytes);
	}
	return true;
}
