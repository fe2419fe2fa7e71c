/*
 * An answer in words, JSON or CSV, appended to the caller's text with no newline. There is no
 * shared state, so any number of threads may label from one index.
 */
#pragma once

#include "emit/emit.h"
#include "query/label.h"

/* A name, two spaces and the details. It holds no tab, and not the address itself. */
void label_text(struct text *text, const struct index *index, const struct label *label);

/* The name alone, with nothing that differs between the addresses of one field, line or stack. */
void label_name(struct text *text, const struct index *index, const struct answer *answer);

/* Appends the label of a watched object, if it has one. */
void watch_label_text(struct text *text, const struct answer *answer);

/* Adds the members of an address record (formats/json.md) to a JSON object or a CSV row. */
void emit_label_members(struct emitter *out, const struct index *index, const struct label *label);

/* Nests an address record under a key. In CSV, one cell holds the record as JSON. */
void emit_label(struct emitter *out, const char *key, const struct index *index,
		const struct label *label);

/* An address record that stands alone, in JSON or CSV. */
void label_row(struct text *text, enum format format, const struct index *index,
	       const struct label *label);

struct columns label_columns(void);

/* The sentence that introduces the candidates of a label that has some. */
const char *label_hint(const struct label *label);

/* "0xfd673b50 LABEL and 0xfd673b78 LABEL" */
void label_candidates_text(struct text *text, const struct index *index, const struct label *label);
