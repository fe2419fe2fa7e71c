/* A Throwable's message, stack and causes. */
#pragma once

#include "emit/emit.h"
#include "heap/throwable.h"

/* The lines of printStackTrace(), each after a newline and `indent` spaces. */
void throwable_text(struct text *text, const struct index *index, struct throwable *throwable,
		    unsigned indent);

/* Adds `message`, `stack`, `suppressed` and `causes` to the open JSON object. */
void emit_throwable(struct emitter *out, const struct index *index, struct throwable *throwable);
