/* A crash as JSON, with every section of the log that was parsed, or as a short row of CSV. */
#pragma once

#include "emit/emit.h"
#include "query/crash/crash.h"
#include "query/leaks.h"

/* Adds the members of a crash record (formats/json.md) to a JSON object. */
void emit_crash_members(struct emitter *out, const struct crash *crash);

/* The record of one input, with no newline. `count` is the size of its group. */
void crash_row(struct text *text, enum format format, const struct crash *crash,
	       const struct leaks *leaks, const char *input, size_t count);

/* The same for a JVM that ran out of memory, and had not crashed. */
void exhaustion_row(struct text *text, enum format format, const struct index *index,
		    const struct leaks *leaks, const char *input);

struct columns crash_columns(void);
