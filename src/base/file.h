/* Whole writes, and temporary files. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

/* The agent is also built with musl, which lacks this macro of glibc's. */
#ifndef TEMP_FAILURE_RETRY
#define TEMP_FAILURE_RETRY(call)                                                                   \
	({                                                                                         \
		long outcome;                                                                      \
		do                                                                                 \
			outcome = (call);                                                          \
		while (outcome == -1 && errno == EINTR);                                           \
		outcome;                                                                           \
	})
#endif

/* False, with errno set, on failure. */
bool write_all(int fd, const void *bytes, size_t size);

/* $TMPDIR, or else /var/tmp: /tmp is often in memory, and cores are big. */
const char *temporary_folder(void);

/* A file there that is gone once it is closed. -1, with errno set, on failure. */
int open_unnamed_file(void);
