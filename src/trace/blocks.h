/* Cuts a trace into blocks of whole lines, and recognises its dialect from the first of them. */
#ifndef JCOREADDR_TRACE_BLOCKS_H
#define JCOREADDR_TRACE_BLOCKS_H

#include <stdio.h>

#include "base/text.h"
#include "stream/stream.h"
#include "trace/engine.h"

#define MAX_LINE_LENGTH MIB

/* With its events and its output, a block stays in one core's cache. */
#define BLOCK_TEXT_SIZE (128 * KIB)
#define BLOCK_CAPACITY (MAX_LINE_LENGTH + 2 * BLOCK_TEXT_SIZE)

/* One thread reads at a time. Start with the stream and the dialect set, and the rest zeroed. */
struct block_reader {
	struct stream *stream;
	off_t start;        /* where the trace begins in its file; negative for a pipe */
	uint64_t file_size; /* 0 for a pipe */
	FILE *kept;         /* blocks that were read ahead, each after its size; they come first */
	struct dialect dialect;
	VECTOR(char) unfinished_line;
	uint64_t bytes;
	bool ended;
	bool line_too_long;  /* the one after the last block */
	const char *refusal; /* why it is no text that can be read, or NULL */
};

/* Fills a buffer of BLOCK_CAPACITY, and padding, with what has arrived. Gives 0 at the end. */
size_t read_block(struct block_reader *reader, char *buffer);

void report_progress(const struct trace_job *job, const struct block_reader *reader,
		     const char *stage);

#endif
