/*
 * The inline chain at a place in compiled code, innermost frame first. With NO_ID for the scope,
 * the chain is the compiled method alone.
 */
#pragma once

#include "emit/emit.h"
#include "query/names.h"

/* "Probe.inner" */
void method_text(struct text *text, const struct index *index, uint32_t method);

/* "Probe.inner(Probe.java:10) bci 3" */
void bytecode_text(struct text *text, const struct index *index, uint32_t method, int32_t bci);

/* "Probe.inner(Probe.java:10) bci 3 < Probe.middle:13 < Probe.work:18" */
void frames_text(struct text *text, const struct index *index, const struct code_record *code,
		 uint32_t scope);

/* Adds the member `frames`: an array in JSON, and the text form in CSV. */
void emit_frames(struct emitter *out, const struct index *index, const struct code_record *code,
		 uint32_t scope);

/* The same for the one frame of an interpreted access. */
void emit_interpreted_frame(struct emitter *out, const struct index *index, uint32_t method,
			    int32_t bci);

/* Adds those of the members `class`, `method` and `descriptor` that are known. */
void emit_method_names(struct emitter *out, const struct method_names *names);

/* "C1 tier 3, compile 212, OSR at bci 4, not_entrant" */
void compilation_text(struct text *text, const struct index *index, const struct code_record *code);

/* What compiles at the highest tier: "C2", or "JVMCI" for Graal. */
const char *top_compiler_name(const struct index *index);
