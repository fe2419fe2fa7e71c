/* Crashes as text. */
#pragma once

#include "base/text.h"
#include "query/crash/crash.h"
#include "query/crash/groups.h"
#include "query/leaks.h"

/* One screen from a log; with a core, its registers and mixed stack too. `leaks` may be NULL. */
void crash_text(struct text *text, const struct crash *crash, const struct leaks *leaks);

/* For a JVM that ran out of memory, and had not crashed. */
void exhaustion_text(struct text *text, const struct index *index, const struct leaks *leaks);

/* A few lines on the group that starts at `files`. The crash is that of its first file. */
void crash_group_text(struct text *text, const struct crash *crash, const struct crash_file *files);
