/* Archives and other wrappings that are not read, and the commands that unpack them. */
#pragma once

#include "base/memory.h"
#include "stream/stream.h"

/* How much of a stream's start tells whether it is a package. */
#define PACKAGE_START_SIZE (256 * KIB)

/*
 * If the stream began with these bytes and is a package, gives an error that ends with the command
 * to unpack it. The path is NULL for a pipe.
 */
struct error *refuse_package(const struct stream *stream, struct span start, const char *path);

/* The same for a regular file, whose position is kept. */
struct error *refuse_package_file(int fd, const char *path);
