/* Judges from what the core holds whether a file is the one that the process had mapped. */
#pragma once

#include "core/dump.h"

/* Of the failures, a later one tells a user more. */
enum file_state {
	FILE_UNOPENED,
	FILE_VERIFIED,
	FILE_UNVERIFIED, /* usable, though the core holds nothing to compare it with */
	FILE_MISSING,
	FILE_UNREADABLE,
	FILE_DIFFERENT,
};

/* What a core knows of one mapped file. */
struct file_evidence {
	const struct dump *dump;
	const char *path;
	const struct file_mapping *const *mappings;
	size_t mapping_count; /* at least 1 */
	struct span header;   /* its ELF header page, or empty */
};

/* FILE_VERIFIED, FILE_UNVERIFIED or FILE_DIFFERENT. */
enum file_state file_match(const struct file_evidence *file, struct span content);

/* The file's build id, if the core itself holds it. */
struct span file_build_id(const struct file_evidence *file);

static inline bool is_cds_archive_name(const char *path)
{
	const char *extension = strrchr(path, '.');
	return extension && !strcmp(extension, ".jsa");
}
