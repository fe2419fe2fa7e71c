/* Reads a sidecar's frames, each whole or not at all. */
#pragma once

#include <lz4frame.h>

#include "base/cursor.h"
#include "base/error.h"
#include "sidecar/format.h"

struct frame_reader {
	const uint8_t *file;
	size_t file_size;
	size_t offset;
	size_t released; /* the file's pages up to here have been given back */
	LZ4F_dctx *decompressor;
	VECTOR(uint8_t) content;
	const char *damage; /* "cut short" or "corrupt", once a frame was */
};

/* Fills a zeroed reader, which is to be closed even after an error. Borrows the descriptor. */
struct error *frames_open(struct frame_reader *reader, int fd);
void frames_close(struct frame_reader *reader);

/* The next frame's content, until the next call. False at the end and at damage. */
bool next_frame(struct frame_reader *reader, struct cursor *content);

/* False at the end of the content, which has failed if that was not a clean end. */
bool next_entry(struct cursor *content, struct entry_header *header, const void **payload);
