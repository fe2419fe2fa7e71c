/* The memory of the dumped process, put together from the core and the mapped files. */
#pragma once

#include "core/mapped_file.h"

/* An extent reaches to the start of the next. With neither bytes nor a file it is unreadable. */
struct extent {
	uint64_t start;
	const uint8_t *bytes;
	struct mapped_file *file;
	uint64_t file_offset;
};

struct address_space {
	struct memory memory;
	VECTOR(struct extent) extents; /* from address 0 on; the last only marks the end */
};

/* Fills a zeroed space, which borrows the files and their dump. False if memory ran out. */
bool address_space_init(struct address_space *space, const struct file_set *files);
void address_space_free(struct address_space *space);

/* Whether the core leaves any of the range to a mapped file, which then cannot supply it. */
bool address_space_lacks_file(const struct address_space *space, struct range range);
