/* Whole writes, and temporary files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* False, with errno set, on failure. */
bool write_all(int fd, const void *bytes, size_t size);

/* $TMPDIR, or else /var/tmp: /tmp is often in memory, and cores are big. */
const char *temporary_folder(void);

/* A file there that is gone once it is closed. -1, with errno set, on failure. */
int open_unnamed_file(void);
