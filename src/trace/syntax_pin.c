/* Pin's pinatrace and its common home-made variants, and a bare list. */
#include "trace/syntax.h"

/* The tool in Pin's SimpleExamples adds a size and a value. Anything more is a torn line. */
static bool scan_size_and_value(struct scan *line, struct access *access)
{
	struct scan value;
	if (!scan_blanks(line) || scan_done(line))
		return scan_done(line);
	if (!scan_size(line, access) || !(scan_blanks(line) || scan_done(line)))
		return false;
	return scan_done(line) ||
	       (scan_word(line, &value) && value.end[-1] != ':' && scan_done(line));
}

/* 0x7f3a1c0412d4: W 0xe7400010 [4 [0x2a]] */
enum line_kind parse_pinatrace(struct scan line, struct access *access)
{
	access->traits = ACCESS_HAS_PC;
	return scan_hex(&line, &access->pc) && scan_char(&line, ':') &&
			       scan_access_letter(&line, access) && scan_blanks(&line) &&
			       scan_hex(&line, &access->address) &&
			       (line.next == line.end || scan_size_and_value(&line, access))
		       ? LINE_ACCESS
		       : LINE_FOREIGN;
}

/* [1766676000123] R 0xe7400010; the stamp is wall time, which cannot tell the epoch. */
enum line_kind parse_stamped(struct scan line, struct access *access)
{
	uint64_t stamp;
	return scan_char(&line, '[') && scan_decimal(&line, &stamp) && scan_char(&line, ']') &&
			       scan_access_letter(&line, access) && scan_blanks(&line) &&
			       scan_hex(&line, &access->address) && scan_done(&line)
		       ? LINE_ACCESS
		       : LINE_FOREIGN;
}

/* Data accessed: 0xe7400010<TAB>Thread:3 */
enum line_kind parse_data_accessed(struct scan line, struct access *access)
{
	if (!scan_text(&line, "Data accessed:") || !scan_hex(&line, &access->address))
		return LINE_FOREIGN;
	access->traits = ACCESS_HAS_THREAD;
	return scan_text(&line, "Thread:") && scan_decimal(&line, &access->thread) &&
			       scan_done(&line)
		       ? LINE_ACCESS
		       : LINE_FOREIGN;
}

enum line_kind parse_list(struct scan line, struct access *access)
{
	/* A tab and 16 digits are a line of one of perf's call chains. */
	if (*line.next == '\t' && scan_length(line) == 1 + 2 * sizeof(uint64_t))
		return LINE_FOREIGN;
	bool quoted = scan_char(&line, '"');
	if (!scan_hex(&line, &access->address) || quoted != scan_char(&line, '"'))
		return LINE_FOREIGN;
	scan_char(&line, ',');
	return scan_done(&line) ? LINE_ACCESS : LINE_FOREIGN;
}
