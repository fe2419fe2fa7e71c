/* Chooses a trace's syntax: by its name, or by which one reads the most of the first lines. */
#pragma once

#include "trace/syntax.h"

struct syntax {
	const char *name;
	line_parser *parse; /* NULL for a table, which parse_columns() reads */
	bool weak;          /* other text may match this syntax by chance */
};

/* A zeroed dialect is one that is yet to be recognised. */
struct dialect {
	const struct syntax *syntax;
	struct column_roles columns;
	bool any_hex; /* the syntax is not used: every 0x number of a line is an access */
};

static inline enum line_kind parse_line(const struct syntax *syntax,
					const struct column_roles *columns, struct scan line,
					struct access *access)
{
	return syntax->parse ? syntax->parse(line, access) : parse_columns(line, columns, access);
}

/* These two take what --trace-format and --columns give. */
struct error *dialect_set_format(struct dialect *dialect, const char *name);
struct error *dialect_set_columns(struct dialect *dialect, const char *names);

bool dialect_is_settled(const struct dialect *dialect);

/*
 * Settles the dialect if these lines suffice. A few lines of a weak syntax do not, unless
 * `must_decide` is set.
 */
void dialect_recognise(struct dialect *dialect, struct scan lines, bool must_decide);
