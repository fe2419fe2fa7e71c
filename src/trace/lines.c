#include "trace/lines.h"

#include <errno.h>
#include <inttypes.h>

#include "trace/blocks.h"

#define READ_SIZE (64 * KIB)

/* False if no whole line starts at `line->next`. */
static bool take_line(struct line *line, const char *limit, bool at_end)
{
	const char *start = line->next;
	const char *newline = memchr(start, '\n', limit - start);
	if (!newline && (!at_end || start == limit))
		return false;
	line->start = start;
	line->end = newline ? newline : limit;
	line->next = newline ? newline + 1 : limit;
	if (line->end > start && line->end[-1] == '\r')
		line->end--;
	line->number++;
	return true;
}

struct error *read_lines(int fd, const char *name, struct output *output, line_handler *handle,
			 void *context)
{
	const size_t capacity = MAX_LINE_LENGTH + 1;
	AUTO_FREE char *buffer = malloc(capacity);
	if (!buffer)
		return error_out_of_memory();
	struct line line = { 0 };
	size_t held = 0;
	for (bool at_end = false; !at_end && output_flush(output);) {
		if (held == capacity)
			return error_new(ERROR_LIMIT, "%s: line %" PRIu64 " is longer than 1 MiB",
					 name, line.number + 1);
		ssize_t got = read(fd, buffer + held, MIN(READ_SIZE, capacity - held));
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			return error_from_errno("cannot read %s", name);
		at_end = got == 0;

		const char *limit = buffer + held + got;
		line.next = buffer;
		while (take_line(&line, limit, at_end)) {
			struct error *err = handle(&line, context);
			if (err)
				return error_wrap(err, "%s: line %" PRIu64, name, line.number);
		}
		held = limit - line.next;
		memmove(buffer, line.next, held);
	}
	return NULL;
}
