/* Cuts a trace into blocks of whole lines, and recognises its dialect from the first of them. */
#pragma once

#include <stdio.h>

#include "base/text.h"
#include "stream/stream.h"
#include "trace/job.h"

#define MAX_LINE_LENGTH MIB

/* With its events and its output, a block stays in one core's cache. */
#define BLOCK_TEXT_SIZE (128 * KIB)
#define BLOCK_CAPACITY (MAX_LINE_LENGTH + 2 * BLOCK_TEXT_SIZE)

/* One thread reads at a time. */
struct block_reader {
	const struct trace_job *job;
	struct stream *stream;
	off_t start;        /* where the trace begins in its file; negative for a pipe */
	uint64_t file_size; /* 0 for a pipe */
	FILE *kept; /* blocks that a survey took from a pipe, each after its size; read first */
	struct dialect dialect;
	VECTOR(char) unfinished_line;
	uint64_t bytes;
	bool ended;
	bool line_too_long;  /* the line after the last block */
	const char *refusal; /* why the trace cannot be read as text, or NULL */
};

/* The reader is to be closed even after an error. */
struct error *reader_open(struct block_reader *reader, const struct trace_job *job);
void reader_close(struct block_reader *reader);

/* Starts a file again from its first line, and keeps the dialect that was recognised. */
struct error *reader_rewind(struct block_reader *reader);

/*
 * Fills a buffer of BLOCK_CAPACITY, and padding, with the lines that have arrived, and reports the
 * job's progress under the name of `stage`. Gives their size, which is 0 at the end.
 */
size_t read_block(struct block_reader *reader, char *buffer, const char *stage);
