/* Reads questions from a file or a pipe line by line, in bounded memory. */
#pragma once

#include "emit/output.h"
#include "trace/scan.h"

/* The line may be any bytes, has no line ending, and is valid only during the call. */
typedef struct error *line_handler(struct scan line, void *context);

/*
 * Flushes `output` before each read, so that whoever feeds a pipe has every answer so far, and
 * stops when the output fails. Errors name the input by `name`.
 */
struct error *read_lines(int fd, const char *name, struct output *output, line_handler *handle,
			 void *context);
