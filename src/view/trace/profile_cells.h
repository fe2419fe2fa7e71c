/*
 * How a profile names its rows. The cells of a site are written once, in the output's format, and
 * that text is the site's key: sites that read the same are one row.
 */
#ifndef JCOREADDR_VIEW_TRACE_PROFILE_CELLS_H
#define JCOREADDR_VIEW_TRACE_PROFILE_CELLS_H

#include "trace/tally.h"

struct cells {
	struct text *text;
	const struct index *index;
	enum format format;
	unsigned keys; /* enum profile_key */
	bool heading;  /* CSV: write each cell's name instead of its value */
};

/* In JSON and CSV each cell ends with a comma. A NULL or empty string is no value. */
void cell_string(const struct cells *cells, const char *name, const char *raw);
void cell_number(const struct cells *cells, const char *name, bool present, uint64_t value);
void cell_address(const struct cells *cells, const char *name, uint64_t address);

/* For a value that the caller writes between these two. False if there is none to write. */
bool cell_begin(const struct cells *cells, const char *name, bool present);
void cell_end(const struct cells *cells);

/* In text form these write a label. `code` is NULL for an access with no pc. */
void data_cells(const struct cells *cells, const struct answer *data);
void code_cells(const struct cells *cells, const struct answer *code);

/* Makes what was written since `start` one frame of a folded stack. */
void seal_folded_frame(struct text *text, size_t start);

#endif
