/* Crashes as text. */
#pragma once

#include "base/text.h"
#include "query/crash/crash.h"
#include "query/crash/groups.h"

/* One screen from a log; with a core, its registers and mixed stack too. */
void crash_text(struct text *text, const struct crash *crash);

/* A few lines on the group that starts at `files`. The crash is that of its first file. */
void crash_group_text(struct text *text, const struct crash *crash, const struct crash_file *files);
