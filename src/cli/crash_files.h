/* Finds the inputs of `crash` in folders, and reads their signatures. */
#pragma once

#include "cli/session.h"
#include "query/crash/crash.h"
#include "query/crash/groups.h"

/* Whether the path is a folder, but not that of a report. */
bool is_folder_of_crashes(const char *path);

/* Opens one of many inputs. The caller frees the target and the crash, even after an error. */
struct error *open_crash_file(struct session *session, const char *path, struct target **target,
			      struct crash *crash);

/* A file that cannot be read is left out, and named as the reason for exit status 3. */
struct error *read_crash_files(struct session *session, struct crash_files *files);
