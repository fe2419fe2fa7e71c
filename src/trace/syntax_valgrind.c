/* valgrind's lackey. */
#include "trace/syntax.h"

/* "I  0c0412d4,4", then " L e7400010,4" for each of its accesses. */
enum line_kind parse_lackey(struct scan line, struct access *access)
{
	scan_blanks(&line);
	bool is_instruction = (*line.next | LOWER_CASE_BIT) == 'i';
	line.next += is_instruction;
	if (!is_instruction && !scan_access_letter(&line, access)) {
		uint64_t pid;
		bool own = (scan_text(&line, "==") || scan_text(&line, "--")) &&
			   scan_decimal(&line, &pid);
		return own ? LINE_NOTE : LINE_FOREIGN;
	}
	if (!scan_blanks(&line) ||
	    !scan_hex(&line, is_instruction ? &access->pc : &access->address) ||
	    !scan_char(&line, ',') || !scan_size(&line, access) || !scan_done(&line))
		return LINE_FOREIGN;
	return is_instruction ? LINE_INSTRUCTION : LINE_ACCESS;
}
