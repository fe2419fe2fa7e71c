#include "hotspot/vm/packed.h"

#include <stdlib.h>

/* No table of one class or method comes near this. */
#define MAX_TABLE_SIZE (64 * MIB)

struct cursor cursor_over(const struct memory *memory, uint64_t address, uint64_t size,
			  uint8_t **copy)
{
	struct span span = memory_view(memory, address);
	if (!span.bytes || size > MAX_TABLE_SIZE)
		return (struct cursor){ .failed = true };
	if (size <= span.size)
		return (struct cursor){ span.bytes, size, false };
	*copy = malloc(size);
	return (struct cursor){ *copy, size, !*copy || !memory_read(memory, address, *copy, size) };
}
