/* The syntaxes of traces: each turns one line into an access. Parsing keeps no state. */
#pragma once

#include "base/error.h"
#include "trace/scan.h"

enum access_trait {
	ACCESS_READS = 1 << 0,
	ACCESS_WRITES = 1 << 1,
	ACCESS_HAS_PC = 1 << 2,
	ACCESS_HAS_THREAD = 1 << 3,
	ACCESS_HAS_TIME = 1 << 4,
};

#define ACCESS_MODIFIES (ACCESS_READS | ACCESS_WRITES)

struct access {
	uint64_t address;
	uint64_t pc;
	uint64_t time; /* nanoseconds */
	uint64_t thread;
	uint32_t size;   /* 0 if not given */
	uint32_t traits; /* enum access_trait */
};

enum line_kind {
	LINE_FOREIGN,     /* torn, or not the tracer's */
	LINE_OTHER_TABLE, /* a header that names other columns than the first did */
	LINE_NOTE,        /* written by the tracer, but no access */
	LINE_INSTRUCTION, /* gives the pc of the accesses after it */
	LINE_ACCESS,
};

enum column_role {
	ROLE_SKIP,
	ROLE_ADDRESS,
	ROLE_PC,
	ROLE_ACCESS,
	ROLE_SIZE,
	ROLE_THREAD,
	ROLE_TIME,
};

#define MAX_COLUMNS 64

struct column_roles {
	uint8_t roles[MAX_COLUMNS]; /* enum column_role */
	unsigned count;
	unsigned prefixed_plus_one; /* the column in which a logger's prefix precedes the value */
	char separator;             /* 0 for blanks, a comma or a semicolon */
};

/* Fills a zeroed access. The line has no line ending, and is not blank. */
typedef enum line_kind line_parser(struct scan line, struct access *access);

line_parser parse_pinatrace, parse_stamped, parse_data_accessed, parse_lackey, parse_memtrace,
	parse_memtrace_x86, parse_drcachesim, parse_perf_script, parse_perf_mem, parse_list;

/* The same for a row of a table. */
enum line_kind parse_columns(struct scan line, const struct column_roles *columns,
			     struct access *access);

/* False unless the line names columns, one of them the address. */
bool columns_from_header(struct column_roles *columns, struct scan line);

struct error *columns_from_names(struct column_roles *columns, const char *names);

/* Steps over a byte order mark, which files that were joined have on any line. */
static inline bool line_is_empty(struct scan *line)
{
	if (UNLIKELY(scan_length(*line) >= 3 && !memcmp(line->next, "\xef\xbb\xbf", 3)))
		line->next += 3;
	struct scan rest = *line;
	return scan_done(&rest);
}

/* Takes a letter: r or l, w or s, or m. */
static inline bool scan_access_letter(struct scan *scan, struct access *access)
{
	scan_blanks(scan);
	/* A table, since no branch could predict a mix of reads and writes. */
	static const uint8_t by_letter[UINT8_MAX + 1] = {
		['r'] = ACCESS_READS,  ['l'] = ACCESS_READS,    ['w'] = ACCESS_WRITES,
		['s'] = ACCESS_WRITES, ['m'] = ACCESS_MODIFIES,
	};
	unsigned traits =
		scan->next < scan->end ? by_letter[(uint8_t)(*scan->next | LOWER_CASE_BIT)] : 0;
	access->traits |= traits;
	scan->next += traits != 0;
	return traits;
}

static inline bool scan_size(struct scan *scan, struct access *access)
{
	uint64_t size;
	bool found = scan_decimal(scan, &size) && size <= UINT16_MAX;
	access->size = found ? size : 0;
	return found;
}
