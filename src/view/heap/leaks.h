/* Leak suspects, as `leaks`, `crash` and a report show them. */
#pragma once

#include "emit/output.h"
#include "query/leaks.h"

void leaks_write(struct output *output, const struct leaks *leaks);

/* Whole lines: a paragraph for each suspect, then one about the heap. */
void leaks_text(struct text *text, const struct index *index, const struct leaks *leaks);

/* Adds the member `leaks` to a JSON object, if suspects were sought. */
void emit_leaks(struct emitter *out, const struct index *index, const struct leaks *leaks);
