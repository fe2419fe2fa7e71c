/* Undoes what copying, pasting and collecting did to the text of a log. */
#include "arch/arch.h"
#include "hserr/parts.h"

#define MAX_PREFIX 200
#define HEADER_REACH 4096

/* What was put before each line: a timestamp, a quote mark, a container's name. */
struct prefix {
	char text[MAX_PREFIX + 1];
	bool is_json; /* each line is a JSON string after it, as in Docker's log files */
};

/* Phrases that begin their line, after a # or a ruler; the header's come first. */
static const char *const landmarks[] = {
	"A fatal error has been detected by",
	"An unexpected error has been detected by",
	"There is insufficient memory for the Java",
	"Internal Error (",
	"Out of Memory Error (",
	"JRE version:",
	"Problematic frame:",
	"S U M M A R Y",
	"T H R E A D",
	"Native frames: (",
	"P R O C E S S",
	"vm_info:",
};
#define HEADER_LANDMARKS 7

/* Works in place, so `to` must not be longer than `from`. */
static void replace_all(char *text, const char *from, const char *to)
{
	char *out = strstr(text, from);
	if (!out)
		return;
	for (char *next = out, *found; next; next = found) {
		out = mempcpy(out, to, strlen(to));
		next += strlen(from);
		found = strstr(next, from);
		size_t length = found ? (size_t)(found - next) : strlen(next) + 1;
		out = (char *)memmove(out, next, length) + length;
	}
}

static void undo_escapes(char *text)
{
	static const char *const markdown[] = { "\\_", "\\[", "\\]", "\\#", "\\*", "\\<", "\\>" };
	replace_all(text, "\xef\xbb\xbf", "");
	replace_all(text, "\xc3\x82\xc2\xa0", " ");
	replace_all(text, "\xc2\xa0", " ");
	if (strstr(text, "&lt;") || strstr(text, "&quot;")) {
		replace_all(text, "&lt;", "<");
		replace_all(text, "&gt;", ">");
		replace_all(text, "&quot;", "\"");
		replace_all(text, "&amp;", "&");
	}
	/* Markdown is undone only on clear signs, since Windows paths have backslashes too. */
	bool escaped =
		strstr(text, "\\_thread\\_") || strstr(text, "\\[0x") || strstr(text, "\\]\n");
	for (size_t i = 0; escaped && i < COUNT_OF(markdown); i++)
		replace_all(text, markdown[i], markdown[i] + 1);
}

static const char *line_start(const char *buffer, const char *inside)
{
	const char *newline = memrchr(buffer, '\n', inside - buffer);
	return newline ? newline + 1 : buffer;
}

/* The line of a signal starts with its name, which comes before its number. */
static const char *find_signal_name(const char *text)
{
	const char *next = strstr(text, ") at pc=0x");
	const char *start = next ? line_start(text, next) : NULL;
	for (; next && next > start; next--)
		if (!strncmp(next, "SIG", 3) || !strncmp(next, "EXCEPTION_", 10))
			return strstr(next, ", pid=") && next[-1] != '_' ? next : NULL;
	return NULL;
}

/* Where the log begins to be recognizable, or NULL. */
static const char *find_landmark(char *text)
{
	const char *first = NULL;
	for (size_t i = 0; i < COUNT_OF(landmarks) && !(first && i >= HEADER_LANDMARKS); i++) {
		size_t reach = first ? (size_t)(first - text) : strlen(text);
		first = memmem(text, reach, landmarks[i], strlen(landmarks[i])) ?: first;
	}
	bool has_title = starts_with_any(first, "A fatal|An unexpected|There is");
	const char *signal = has_title ? NULL : find_signal_name(text);
	return signal && (!first || signal < first) ? signal : first;
}

static struct prefix prefix_before(const char *start, const char *landmark)
{
	struct prefix prefix = { 0 };
	const char *end = landmark;
	while (end > start && end[-1] == ' ')
		end--;
	if (end > start && end[-1] == '#')
		end--;
	while (end - start > 2 && !strncmp(end - 3, "---", 3))
		for (end -= 3; end > start && end[-1] == '-';)
			end--;
	if (end - start <= MAX_PREFIX)
		memcpy(prefix.text, start, end - start);
	prefix.is_json = end - start > 3 && end[-1] == '"' && strchr(prefix.text, '{');
	char *interjection = strstr(prefix.text, "[thread ");
	if (interjection && strstr(interjection, "also had an error]"))
		*interjection = '\0';
	return prefix;
}

/* Other text often precedes a header's first line, so a later line shows the prefix better. */
static struct prefix find_prefix(const char *text, const char *landmark)
{
	const char *later = memmem(landmark, strnlen(landmark, HEADER_REACH), "Java VM: ", 9);
	const char *model = later && line_start(text, later) > landmark ? later : landmark;
	return prefix_before(line_start(text, model), model);
}

/* Where the line breaks of a header have become blanks, each # shows where one was. */
static void restore_line_breaks(char *landmark)
{
	char *end = strchrnul(landmark, '\n');
	if (!memmem(landmark, end - landmark, " # Java VM: ", 12))
		return;
	for (char *next = landmark; (next = memmem(next, end - next, " # ", 3)); next += 2)
		*next = '\n';
}

/* Skips a prefix of the same shape: its words, its numbers and the width of its gaps may differ. */
static char *past_prefix(char *line, const char *prefix)
{
	char *next = line;
	while (*prefix && *next) {
		if (isalnum((uint8_t)*prefix) && isalnum((uint8_t)*next)) {
			while (isalnum((uint8_t)*prefix))
				prefix++;
			while (isalnum((uint8_t)*next))
				next++;
		} else if (isblank((uint8_t)*prefix) || (*next == ' ' && next > line)) {
			prefix = skip_blanks(prefix);
			next += *prefix ? strspn(next, " \t") : *next == ' ';
		} else if (*prefix++ != *next++) {
			return line;
		}
	}
	return *skip_blanks(prefix) ? line : next;
}

static void unquote_json(char *text)
{
	char *out = text;
	for (; *text && *text != '"'; text++) {
		char digits[5] = "";
		if (*text != '\\' || !text[1]) {
			*out++ = *text;
		} else if (*++text == 'u' && strnlen(text, 5) == 5) {
			unsigned long code = strtoul(memcpy(digits, text + 1, 4), NULL, 16);
			*out++ = (char)(code >= ' ' && code < 0x80 ? code : '?');
			text += 4;
		} else {
			*out++ = (char)(strchr("nrt", *text) ? ' ' : *text);
		}
	}
	*out = '\0';
}

/* Other threads print "[thread N also had an error]", even in the middle of a line. */
static void remove_interjections(char *line)
{
	static const char ending[] = " also had an error]";
	char *out = line, *bracket = NULL;
	for (const char *next = line; *next;) {
		if (bracket && !strncmp(next, ending, strlen(ending))) {
			next += strlen(ending);
			out = bracket;
			bracket = NULL;
		} else {
			bracket = *next == '[' ? out : bracket;
			*out++ = *next++;
		}
	}
	*out = '\0';
}

/* People set the line that matters in bold. */
static void remove_emphasis(char *line)
{
	char *start = line + strspn(line, "# ");
	if (strspn(start, "*") != 2)
		return;
	start[0] = start[1] = ' ';
	char *end = start + strlen(start) - 2;
	if (strcmp(end, "**") == 0)
		*end = '\0';
}

static char *clean_line(char *line, const struct prefix *prefix, bool has_interjections)
{
	char *text = *prefix->text ? past_prefix(line, prefix->text) : line;
	if (prefix->is_json && text != line)
		unquote_json(text);
	if (has_interjections)
		remove_interjections(text);
	for (char *end = text + strlen(text); end > text && isspace((uint8_t)end[-1]);)
		*--end = '\0';
	remove_emphasis(text);
	return text;
}

static bool has_open_bracket(const char *line)
{
	int depth = 0;
	for (; *line; line++)
		depth += (*line == '(' || *line == '[') - (*line == ')' || *line == ']');
	return depth > 0;
}

/* Finds an address at the end that lacks digits. The VM pads addresses, but no offset after a +. */
static char *cut_address(char *line, size_t full_width)
{
	char *end = line + strlen(line), *digits = end;
	while (digits > line && isxdigit((uint8_t)digits[-1]))
		digits--;
	bool is_address = digits - line >= 3 && !strncmp(digits - 2, "0x", 2) && digits[-3] != '+';
	return is_address && (size_t)(end - digits) < full_width ? digits - 2 : NULL;
}

/*
 * Drops the part of a last line that the end of the file has visibly cut, because a number that has
 * lost digits would pass for a whole one. A line that only lacks its newline is kept.
 */
static void drop_cut_end(char *line, size_t address_width)
{
	const char *text = skip_blanks(line);
	char *pid = strstr(line, ", pid="), *address = cut_address(line, address_width);
	bool lacks_oop_mode = starts_with_any(text, "heap address:") && !find(text, "32-bit") &&
			      !isdigit((uint8_t)(after(text, "amount:") ?: "")[0]);
	if (pid)
		*(strstr(pid, ", tid=") ? strstr(pid, "tid=") : pid) = '\0';
	else if (*text != '#' && (has_open_bracket(text) || lacks_oop_mode))
		*line = '\0';
	else if (address)
		*address = '\0';
}

static void remove_nul_bytes(char *text, size_t size)
{
	for (char *nul = text; (nul = memchr(nul, '\0', text + size - nul));)
		*nul = ' ';
	text[size] = '\0';
}

struct error *clean_log(struct crash_log *log, size_t size, bool thread_only)
{
	char *text = log->buffer;
	char *process = thread_only ? memmem(text, size, "P R O C E S S", 13) : NULL;
	remove_nul_bytes(text, process ? (size_t)(process + 13 - text) : size);
	if (!strchr(text, '\n'))
		replace_all(text, "\r", "\n");
	undo_escapes(text);
	const char *landmark = find_landmark(text);
	if (!landmark)
		return error_new(ERROR_WRONG_INPUT,
				 "not an ELF file, so no core, and no crash log: it has neither an "
				 "hs_err header nor any of its sections");
	const char *first = line_start(text, landmark);
	restore_line_breaks(text + (landmark - text));
	struct prefix prefix = find_prefix(text, landmark);
	bool is_32_bit = strstr(text, "Client VM") || has_mark_of_32_bits(text);
	size_t address_width = is_32_bit ? 8 : 16;
	bool has_interjections = strstr(text, " also had an error]");
	/*
	 * Lines before a header are not the log's, except for the VM's remark on a stack overflow.
	 * Without a header, any line may be the log's.
	 */
	bool has_header = !starts_with_any(landmark, "S U M|T H R|Native fr|P R O|vm_info");
	for (char *line = text, *end; *line; line = end) {
		if (log->lines.count == MAX_LOG_LINES)
			return error_new(ERROR_LIMIT, "it has more than %d lines", MAX_LOG_LINES);
		end = strchrnul(line, '\n');
		bool is_cut = !*end;
		*end = '\0';
		end += !is_cut;
		bool is_before = has_header && line < first && !strstr(line, "stack overflow");
		line = clean_line(line, &prefix, has_interjections);
		if (is_before)
			*line = '\0';
		if (is_cut)
			drop_cut_end(line, address_width);
		VECTOR_PUSH(&log->lines, line);
	}
	return NULL;
}
