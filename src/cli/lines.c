#include "cli/lines.h"

#include <errno.h>
#include <inttypes.h>

#include "trace/reader.h"

#define READ_SIZE (64 * KIB)

struct error *read_lines(int fd, const char *name, struct output *output, line_handler *handle,
			 void *context)
{
	const size_t capacity = MAX_LINE_LENGTH + 1;
	AUTO_FREE char *buffer = malloc(capacity);
	if (!buffer)
		return error_out_of_memory();
	uint64_t number = 1;
	size_t held = 0;
	for (bool at_end = false; !at_end && output_flush(output);) {
		if (held == capacity)
			return error_new(ERROR_LIMIT, "%s: line %" PRIu64 " is longer than 1 MiB",
					 name, number);
		ssize_t got = read(fd, buffer + held, MIN(READ_SIZE, capacity - held));
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			return error_from_errno("cannot read %s", name);
		at_end = got == 0;

		held += got;
		const char *last_newline = memrchr(buffer, '\n', held);
		struct scan whole = { buffer, last_newline ? last_newline + 1 : buffer };
		if (at_end)
			whole.end = buffer + held;
		for (struct scan line; scan_line(&whole, &line); number++) {
			struct error *err = handle(line, context);
			if (err)
				return error_wrap(err, "%s: line %" PRIu64, name, number);
		}
		held -= whole.end - buffer;
		memmove(buffer, whole.end, held);
	}
	return NULL;
}
