/*
 * Buffered results on their way to a descriptor. Nothing is written once the index that they were
 * read from has proved damaged, and the first failure stops all later writing.
 */
#pragma once

#include "emit/emit.h"
#include "index/index.h"

/* For an output whose owner takes its text, and never flushes it. */
#define IN_MEMORY (-1)

struct output {
	struct text text;
	enum format format;
	const struct index *index; /* NULL for results from several inputs */
	uint32_t epoch;
	const char *index_name; /* for errors, like `name` */
	const char *name;
	int fd; /* borrowed; or IN_MEMORY */
	struct error *err;
};

/* Writes what is buffered. False after a failure, which output_finish() will give. */
bool output_flush(struct output *output);

/* Like output_flush(), for a text that was built elsewhere. That text is then empty. */
bool output_write(struct output *output, struct text *text);

/* Ends a line, and flushes when enough has gathered. */
bool output_end_line(struct output *output);

/* Starts a list: CSV gets its header, text gets `heading` if there is one. */
void output_heading(struct output *output, struct columns columns, const char *heading);

/* Flushes and frees the buffer. */
struct error *output_finish(struct output *output);
