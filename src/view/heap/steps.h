/* The steps of a path from a root. They need only an index, and show none of the program's values.
 */
#pragma once

#include "emit/emit.h"
#include "index/index.h"

/* The keys of a record of `refs`, in the order of emit_step(). */
#define STEP_COLUMNS                                                                               \
	"root", "thread", "tid", "method_class", "method", "object", "class", "mirror_of", "part", \
		"field", "declared_in", "index", "strength", "target", "target_class",             \
		"approximate"

/* Adds the members of a record of `refs`. */
void emit_step(struct emitter *out, const struct index *index, const struct step_record *step);

/* Adds the member `path`: an array of those records in JSON, and the folded text in CSV. */
void emit_path(struct emitter *out, const struct index *index, const struct step_record *steps,
	       size_t count);

/* The left side of a line of `refs --path`: "a global JNI handle", "static .chain" or "[3]". */
void step_text(struct text *text, const struct index *index, const struct step_record *step);

/* Who takes the step: "StandardManager.sessions", or the root. */
void holder_text(struct text *text, const struct index *index, const struct step_record *step);

/*
 * "a global JNI handle -> Server.hosts -> Host.manager", without the steps inside collections.
 * With an `indent`, a long path goes on in lines that start with so many spaces; with 0 it is one
 * line.
 */
void folded_path_text(struct text *text, const struct index *index, const struct step_record *steps,
		      size_t count, int indent);

/* Appends `before`, then a class's name without its package. */
void short_class_text(struct text *text, const char *before, const struct index *index,
		      uint32_t class_id);

/* Appends `before`, then a number such as "2,741". */
void grouped_number_text(struct text *text, const char *before, uint64_t number);
