/* Many crashes, grouped by their signatures. */
#pragma once

#include "base/vector.h"

struct crash_file {
	char *path;
	char *signature;
	size_t group_size; /* the files of a group are neighbours */
};

struct crash_files {
	VECTOR(struct crash_file);
};

/* Copies both strings. A NULL signature stands for a failed allocation. */
void add_crash_file(struct crash_files *files, const char *path, const char *signature);

/* Puts the largest group first, and sets each file's `group_size`. */
void group_crash_files(struct crash_files *files);

void crash_files_free(struct crash_files *files);
