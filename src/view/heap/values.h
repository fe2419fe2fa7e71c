/* Single values as Java would print them. The text is safe for a terminal. */
#pragma once

#include "emit/emit.h"
#include "heap/values.h"

void quoted_text(struct text *text, const char *raw, char quote);

/* {"unknown": reason} */
void emit_unknown(struct emitter *out, const char *key, const char *reason);

/* These two take any value but an object. In JSON a char, NaN or infinity is a string. */
void value_text(struct text *text, const struct value *value);
void emit_value(struct emitter *out, const char *key, const struct value *value);

/* "java.lang.String @0xfd673b50 "main"" */
void object_text(struct text *text, const struct index *index, const struct heap_item *object,
		 struct meaning *meaning);

/* The same as members of the open JSON object. */
void emit_object_summary(struct emitter *out, const struct index *index,
			 const struct heap_item *object, struct meaning *meaning);
