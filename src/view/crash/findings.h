/* The words for what was found out about a crash, which its text and its JSON share. */
#pragma once

#include "base/text.h"
#include "query/crash/crash.h"

/* "reads 16 bytes past a null ...", or nothing if the fault is not explained. */
void fault_text(struct text *text, const struct crash *crash);

/*
 * A line that a cause cites, still to be escaped: the log's own, or else a fact of the core in the
 * form that logs give it. `buffer` may hold the result.
 */
const char *evidence_line(struct text *buffer, const struct crash *crash, line_number line);
