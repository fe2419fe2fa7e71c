/*
 * A file that gets its name only once it is complete, so that a failure or a signal leaves nothing
 * half-written and spares the file that it would replace. A zeroed one is not open.
 *
 * It is written with no name at all. On file systems that cannot do that, such as NFS, it has a
 * hidden name that the usual signals remove and only SIGKILL leaves behind.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "base/error.h"

struct staged_file {
	char *path;
	char *temporary;
	bool has_temporary_name;
	int fd;
	struct staged_file *next; /* among those that are open */
};

/*
 * Prepares `path` in `folder`, which is on the same file system, with no wider permissions than
 * `source` has. The file must not move until it is discarded, even after an error.
 */
struct error *staged_file_open(struct staged_file *file, const char *path, const char *folder,
			       const struct stat *source);

/* Narrows the permissions of every file that is yet to be published to those of another input. */
void staged_files_add_source(const struct stat *source);

/* Names all the files, with signals held back. First makes `new_folder`, unless it is NULL. */
struct error *staged_files_publish(struct staged_file *files, size_t count, const char *new_folder);

/* Frees the file, and deletes it unless it was published. */
void staged_file_discard(struct staged_file *file);

/* The folder that holds a path; the caller frees it. NULL if memory ran out. */
char *parent_folder(const char *path);

/* For a signal handler that is about to end the program. */
void staged_files_delete_all(void);
