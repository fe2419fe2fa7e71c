/* Reads a file or a pipe line by line, in bounded memory. */
#ifndef JCOREADDR_TRACE_LINES_H
#define JCOREADDR_TRACE_LINES_H

#include "emit/output.h"

/* Any bytes, valid during the call that it is passed to. */
struct line {
	const char *start;
	const char *end; /* before the \n or \r\n, which the last line may lack */
	const char *next;
	uint64_t number; /* from 1 */
};

typedef struct error *line_handler(const struct line *line, void *context);

/*
 * Flushes `output` before each read, so that whoever feeds a pipe has every answer so far, and
 * stops when the output fails. Errors name the input by `name`.
 */
struct error *read_lines(int fd, const char *name, struct output *output, line_handler *handle,
			 void *context);

#endif
