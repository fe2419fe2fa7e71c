/*
 * An answer in words, JSON or CSV, appended to the caller's text with no newline. There is no
 * shared state, so any number of threads may label from one index.
 */
#ifndef JCOREADDR_VIEW_LABEL_H
#define JCOREADDR_VIEW_LABEL_H

#include "index/resolve.h"
#include "view/row.h"

/* An answer, and what only `lookup` says about it. Zero means nothing to say. */
struct label {
	struct answer answer;
	bool has_narrow;
	uint32_t narrow; /* the compressed oop that the address was decoded from */
	unsigned candidate_count;
	const struct answer *candidates; /* from narrow_oop_candidates() */
};

/* A name, two spaces and the details. It holds no tab, and not the address itself. */
void label_text(struct text *text, const struct index *index, const struct label *label);

/* The name alone, with nothing that differs between the addresses of one field, line or stack. */
void label_name(struct text *text, const struct index *index, const struct answer *answer);

/* Appends the label of a watched object, if it has one. */
void watch_label_text(struct text *text, const struct answer *answer);

/* An address record (formats/json.md) in JSON or CSV. */
void label_row(struct text *text, enum format format, const struct index *index,
	       const struct label *label);

struct columns label_columns(void);

/* What the candidates mean, or NULL without any. */
const char *label_hint(const struct label *label);

/* "0xfd673b50 LABEL and 0xfd673b78 LABEL" */
void label_candidates_text(struct text *text, const struct index *index, const struct label *label);

/* The type of the field or element at an object's address, or NULL. */
const char *answer_type(const struct index *index, const struct answer *answer);

/* Its distance from the symbol, structure or object that holds it. */
static inline uint64_t answer_offset(const struct answer *answer)
{
	return answer->address - answer->extent.start;
}

/* False for the static part of a mirror whose class is not known. */
static inline bool answer_is_field(const struct answer *answer)
{
	return answer->field != NO_ID;
}

#endif
