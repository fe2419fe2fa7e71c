/* DynamoRIO's two memtrace samples and drcachesim's view. */
#include "trace/syntax.h"

static enum line_kind heading_or_foreign(struct scan line)
{
	return scan_text(&line, "Format:") ? LINE_NOTE : LINE_FOREIGN;
}

/* "0x7f3a1c0412d4:  4, mov", then "0xe7400010:  4, r" for each of its accesses. */
enum line_kind parse_memtrace(struct scan line, struct access *access)
{
	struct scan rest = line, word;
	if (!scan_hex(&rest, &access->address) || !scan_char(&rest, ':') ||
	    !scan_size(&rest, access) || !scan_char(&rest, ',') || !scan_word(&rest, &word))
		return heading_or_foreign(line);
	if (scan_length(word) == 1 && scan_access_letter(&word, access))
		return scan_done(&rest) ? LINE_ACCESS : LINE_FOREIGN;
	access->pc = access->address;
	return LINE_INSTRUCTION;
}

/* 0x7f3a1c0412d4,r,4,0xe7400010 */
enum line_kind parse_memtrace_x86(struct scan line, struct access *access)
{
	struct scan rest = line;
	access->traits = ACCESS_HAS_PC;
	if (scan_hex(&rest, &access->pc) && scan_char(&rest, ',') &&
	    scan_access_letter(&rest, access) && scan_char(&rest, ',') &&
	    scan_size(&rest, access) && scan_char(&rest, ',') &&
	    scan_hex(&rest, &access->address) && scan_done(&rest))
		return LINE_ACCESS;
	return heading_or_foreign(line);
}

/* "9001: T4242", "9001 7000: 4242" or "9001 7000: W0.T4242" */
static bool scan_record_prefix(struct scan *line, struct access *access)
{
	uint64_t number;
	if (!scan_decimal(line, &number))
		return false;
	scan_decimal(line, &number);
	if (!scan_char(line, ':'))
		return false;
	if (scan_text(line, "W") && !(scan_decimal(line, &number) && scan_char(line, '.')))
		return false;
	scan_text(line, "T");
	access->traits |= ACCESS_HAS_THREAD;
	return scan_decimal(line, &access->thread) && scan_blanks(line);
}

static bool is_view_decoration(struct scan line)
{
	static const char *const starts[] = { "Output format:", "<--record",         "<record",
					      "-----",          "View tool results", "=====" };
	bool indented = is_blank(*line.next);
	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (scan_text(&line, starts[i]))
			return true;
	/* The bytes of a long instruction continue on a line of their own. */
	struct scan word;
	uint64_t byte;
	return word_contains(line, ": total instructions") ||
	       word_contains(line, ": total disassembled") ||
	       (indented && scan_word(&line, &word) && scan_length(word) == 2 &&
		word_is_hex(word, &byte));
}

static bool scan_extent(struct scan *line, struct access *access, uint64_t *start)
{
	return scan_size(line, access) && scan_text(line, "byte(s)") && scan_char(line, '@') &&
	       scan_hex(line, start);
}

/* PREFIX read 4 byte(s) @ 0x00000000e7400010 by PC 0x00007f3a1c0412d4 */
enum line_kind parse_drcachesim(struct scan line, struct access *access)
{
	struct scan rest = line, kind;
	if (!scan_record_prefix(&rest, access) || !scan_word(&rest, &kind))
		return is_view_decoration(line) ? LINE_NOTE : LINE_FOREIGN;
	if (word_is(kind, "ifetch"))
		return scan_extent(&rest, access, &access->pc) ? LINE_INSTRUCTION : LINE_FOREIGN;
	if (!word_is(kind, "read") && !word_is(kind, "write"))
		return LINE_NOTE;
	scan_access_letter(&kind, access);
	access->traits |= ACCESS_HAS_PC;
	return scan_extent(&rest, access, &access->address) && scan_text(&rest, "by PC") &&
			       scan_hex(&rest, &access->pc) && scan_done(&rest)
		       ? LINE_ACCESS
		       : LINE_FOREIGN;
}
