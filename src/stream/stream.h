/*
 * One reader for plain, lz4, zstd, gzip and xz input, told apart by their magic bytes. Text that
 * starts with UTF-16's byte order mark, compressed or not, comes out as UTF-8.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

struct stream;

/* Borrows the descriptor, which may be a pipe, and reads its first bytes. */
struct error *stream_open(int fd, struct stream **out);
void stream_close(struct stream *stream);

/* Whether it gives the file's bytes as they are. */
bool stream_is_plain(const struct stream *stream);

/* The name of the compression, which is also that of its program; or NULL. */
const char *stream_compression(const struct stream *stream);
bool stream_is_utf16(const struct stream *stream);

/* Waits for at least one byte. Gives 0 at the end, and once the stream has failed. */
size_t stream_read(struct stream *stream, void *buffer, size_t capacity);

/* Reads until the buffer is full or the stream has ended. */
size_t stream_fill(struct stream *stream, void *buffer, size_t capacity);

bool stream_has_failed(const struct stream *stream);

/* Why the stream ended early, or NULL. The caller owns the error. */
struct error *stream_take_failure(struct stream *stream);
