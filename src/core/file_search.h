/* The places where a file of the dumped process may be now. The caller judges what is found. */
#pragma once

#include <limits.h>

#include "base/error.h"
#include "base/memory.h"
#include "core/options.h"

/* In the order of search. */
enum place {
	PLACE_JDK,
	PLACE_RECORDED, /* the path that the process knew, under the sysroot if there is one */
	PLACE_COUNT,
};

/* Fails unless each folder that is given can be searched. */
struct error *file_search_check(const struct core_options *where);

/* Opens a regular file and gives its name on this machine. -1, with errno, on failure. */
int file_search_open(const struct core_options *where, enum place place, const char *path,
		     char name[PATH_MAX]);

/* Asks the servers in DEBUGINFOD_URLS, if the user set it, for a program or library. */
int file_search_debuginfod(struct span build_id, char name[PATH_MAX]);
