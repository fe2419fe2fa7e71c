/* Where to look for mapped files that are no longer where a core says. */
#pragma once

#include <sys/stat.h>

/* Each member may be NULL, and must outlive the core. */
struct core_options {
	const char *jdk;
	const char *sysroot;
	void (*opened_file)(const struct stat *file); /* is told of each file that is found */
};
