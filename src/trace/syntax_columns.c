/* Tables: CSV or TSV whose header names the columns, and the lines that --columns describes. */
#include <ctype.h>

#include "trace/syntax.h"

#define MAX_COLUMN_NAME 32

/* The names of each role: in lower case, without punctuation, and each between spaces. */
static const char *const role_names[] = {
	[ROLE_SKIP] = " skip ignore ",
	[ROLE_ADDRESS] =
		" addr address data dataaddr dataaddress daddr ea vaddr virtualaddress mem "
		"memaddr memaddress memoryaddress effectiveaddress ",
	[ROLE_PC] = " pc ip rip code insn instr instruction iaddr instraddress "
		    "instructionaddress instructionpointer programcounter ",
	[ROLE_ACCESS] = " access op operation type kind rw mode accesstype readwrite ",
	[ROLE_SIZE] = " size datasize bytes len length width ",
	[ROLE_THREAD] = " thread tid threadid ",
	[ROLE_TIME] = " time timestamp ts ",
};

/* Names that may mean something else, and so give way to any other name of their role. */
static const char vague_names[] = " data mem code insn instr instruction type kind mode "
				  "bytes len length width thread ";

struct column_name {
	int role; /* -1 for an unknown name. A name with no letters, such as "_", is ROLE_SKIP. */
	bool vague;
};

static struct column_name read_name(struct scan name)
{
	char key[MAX_COLUMN_NAME + 3] = " ";
	size_t length = 1;
	for (; name.next < name.end && length <= MAX_COLUMN_NAME; name.next++)
		if (isalnum((uint8_t)*name.next))
			key[length++] = (char)tolower((uint8_t)*name.next);
	key[length] = ' ';
	for (size_t role = 0; length > 1 && role < COUNT_OF(role_names); role++)
		if (strstr(role_names[role], key))
			return (struct column_name){ (int)role, strstr(vague_names, key) };
	return (struct column_name){ length > 1 ? -1 : ROLE_SKIP, false };
}

static bool separates(char c, char separator)
{
	return separator ? c == separator : is_blank(c) || c == ',' || c == ';';
}

/* `line->next` becomes NULL after the last field. */
static bool scan_field(struct scan *line, char separator, struct scan *field)
{
	if (!line->next)
		return false;
	const char *next = line->next;
	while (!separator && next < line->end && is_blank(*next))
		next++;
	field->next = next;
	for (bool quoted = false; next < line->end && (quoted || !separates(*next, separator));
	     next++)
		quoted ^= *next == '"';
	field->end = next;
	while (!separator && next + 1 < line->end && is_blank(*next) && separates(next[1], 0))
		next++;
	line->next = next < line->end ? next + 1 : NULL;
	return true;
}

static bool is_decoration(char c)
{
	return is_blank(c) || c == '"' || c == '\'' || c == '[' || c == ']' || c == ':';
}

/* "[12]", "0x10:" and "tid=3" hold 12, 0x10 and 3. */
static struct scan value_of(struct scan field)
{
	while (field.next < field.end && is_decoration(field.end[-1]))
		field.end--;
	const char *start = field.end;
	while (start > field.next && start[-1] != '=' && start[-1] != ':')
		start--;
	while (start < field.end && is_decoration(*start))
		start++;
	return (struct scan){ start, field.end };
}

/* A logger's prefix, such as a date, ends up in the same field as the value after it. */
static struct scan without_prefix(struct scan field)
{
	struct scan value = value_of(field);
	const char *start = value.end;
	while (start > value.next && !is_blank(start[-1]))
		start--;
	return value_of((struct scan){ start, value.end });
}

static bool take_access(struct scan value, struct access *access)
{
	if (scan_length(value) == 1)
		return scan_access_letter(&value, access);
	static const char *const words[] = { "rd",    "read", "ld",    "load",  "wr",
					     "write", "st",   "store", "modify" };
	if (word_is(value, "rw") || word_is(value, "rmw")) {
		access->traits |= ACCESS_MODIFIES;
		return true;
	}
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (word_is(value, words[i]))
			return scan_access_letter(&value, access);
	return false;
}

static inline bool set_number(struct access *access, enum column_role role, uint64_t value)
{
	if (role == ROLE_ADDRESS) {
		access->address = value;
	} else if (role == ROLE_SIZE) {
		access->size = value;
	} else if (role == ROLE_PC) {
		access->pc = value;
		access->traits |= ACCESS_HAS_PC;
	} else if (role == ROLE_THREAD) {
		access->thread = value;
		access->traits |= ACCESS_HAS_THREAD;
	} else if (role == ROLE_TIME) {
		access->time = value;
		access->traits |= ACCESS_HAS_TIME;
	}
	return true;
}

/* A thread or a time that cannot be read is left out; any other such value spoils its row. */
static bool take_value(enum column_role role, struct scan value, struct access *access)
{
	struct scan rest = value;
	uint64_t number;
	if (value.next == value.end)
		return role != ROLE_ADDRESS;
	switch (role) {
	case ROLE_ADDRESS:
	case ROLE_PC:
		return word_is_hex(value, &number) && set_number(access, role, number);
	case ROLE_ACCESS:
		return take_access(value, access);
	case ROLE_SIZE:
		return scan_size(&rest, access) && rest.next == rest.end;
	case ROLE_THREAD:
		scan_text(&value, "T");
		if (has_hex_prefix(value.next, value.end) ? word_is_hex(value, &number)
							  : word_is_decimal(value, &number))
			set_number(access, role, number);
		return true;
	case ROLE_TIME:
		/* Seconds if it has a point, and nanoseconds otherwise. */
		if (word_is_decimal(value, &number) ||
		    (scan_seconds(&rest, &number) && rest.next == rest.end))
			set_number(access, role, number);
		return true;
	default:
		return true;
	}
}

/* The fast path, for a bare value before its separator. Changes nothing if it returns false. */
static inline bool take_plain_field(struct scan *line, char separator, enum column_role role,
				    struct access *access)
{
	struct scan rest = *line;
	struct access letter = { 0 };
	uint64_t value = 0;
	if (!rest.next || !separator || rest.next == rest.end || is_blank(*rest.next))
		return false;
	bool taken = role == ROLE_ADDRESS || role == ROLE_PC ? scan_hex(&rest, &value)
		     : role == ROLE_ACCESS                   ? scan_access_letter(&rest, &letter)
							     : scan_decimal(&rest, &value);
	if (!taken || (rest.next < rest.end && *rest.next != separator) ||
	    (role == ROLE_SIZE && value > UINT16_MAX))
		return false;
	line->next = rest.next < rest.end ? rest.next + 1 : NULL;
	set_number(access, role, value);
	access->traits |= letter.traits;
	return true;
}

/* If the rows have no prefix, what looked like one was part of the column's name. */
static bool take_prefixed_field(struct scan *line, char separator, enum column_role role,
				struct access *access)
{
	struct scan field;
	if (!scan_field(line, separator, &field))
		return false;
	struct scan value = without_prefix(field);
	while (field.next < value.next && is_decoration(*field.next))
		field.next++;
	return value.next == field.next ? role != ROLE_ADDRESS : take_value(role, value, access);
}

ALWAYS_INLINE bool take_field(struct scan *line, const struct column_roles *columns, unsigned i,
			      struct access *access)
{
	struct scan field;
	if (UNLIKELY(i + 1 == columns->prefixed_plus_one))
		return take_prefixed_field(line, columns->separator, columns->roles[i], access);
	return take_plain_field(line, columns->separator, columns->roles[i], access) ||
	       (scan_field(line, columns->separator, &field) &&
		take_value(columns->roles[i], value_of(field), access));
}

enum line_kind parse_columns(struct scan line, const struct column_roles *columns,
			     struct access *access)
{
	struct scan rest = line;
	for (unsigned i = 0; i < columns->count; i++) {
		if (!take_field(&rest, columns, i, access)) {
			struct column_roles header;
			if (!columns_from_header(&header, line))
				return LINE_FOREIGN;
			bool same = header.count == columns->count &&
				    !memcmp(header.roles, columns->roles, header.count);
			return same               ? LINE_NOTE
			       : header.count > 1 ? LINE_OTHER_TABLE
						  : LINE_FOREIGN;
		}
	}
	return LINE_ACCESS;
}

/* Of two columns with one role, the first is used, unless only its name is vague. */
static bool add_column(struct column_roles *columns, struct column_name name, unsigned *vague_roles)
{
	if (columns->count == MAX_COLUMNS)
		return false;
	int role = MAX(name.role, ROLE_SKIP);
	uint8_t *rival = memchr(columns->roles, role, columns->count);
	if (rival && (name.vague || !(*vague_roles >> role & 1))) {
		role = ROLE_SKIP;
	} else {
		if (rival)
			*rival = ROLE_SKIP;
		*vague_roles = (*vague_roles & ~(1U << role)) | name.vague << role;
	}
	columns->roles[columns->count++] = role;
	return true;
}

/* Columns after the last one that is used need not be there. */
static bool finish_columns(struct column_roles *columns)
{
	while (columns->count && columns->roles[columns->count - 1] == ROLE_SKIP)
		columns->count--;
	return memchr(columns->roles, ROLE_ADDRESS, columns->count);
}

static bool split_header(struct column_roles *columns, struct scan line, char separator)
{
	unsigned vague_roles = 0;
	*columns = (struct column_roles){ .separator = separator };
	bool has_named = false;
	for (struct scan field; scan_field(&line, separator, &field);) {
		struct column_name name = read_name(field);
		/* A prefix may hold separators, as "10:00:00,123" does. */
		if (separator && !has_named && name.role < 0 &&
		    read_name(without_prefix(field)).role > ROLE_SKIP) {
			name = read_name(without_prefix(field));
			name.vague = true;
			columns->prefixed_plus_one = columns->count + 1;
		}
		has_named |= name.role > ROLE_SKIP;
		/* Unknown words with only blanks between them are likely a title. */
		if (!separator && name.role < 0)
			return false;
		if (!add_column(columns, name, &vague_roles))
			break;
	}
	return finish_columns(columns);
}

bool columns_from_header(struct column_roles *columns, struct scan line)
{
	scan_char(&line, '#');
	scan_text(&line, "Format:");
	for (const char *separator = "\t,;|"; *separator; separator++)
		if (memchr(line.next, *separator, scan_length(line)) &&
		    split_header(columns, line, *separator))
			return true;
	/* One column's name may hold blanks. */
	return split_header(columns, line, '\t') || split_header(columns, line, 0);
}

struct error *columns_from_names(struct column_roles *columns, const char *names)
{
	unsigned vague_roles = 0;
	*columns = (struct column_roles){ 0 };
	for (struct scan rest = { names, names + strlen(names) }, name;
	     scan_field(&rest, 0, &name);) {
		if (read_name(name).role < 0)
			return error_new(ERROR_USAGE,
					 "--columns takes addr, pc, access, size, thread, time and "
					 "_, not '%.*s'",
					 (int)scan_length(name), name.next);
		if (!add_column(columns, read_name(name), &vague_roles))
			return error_new(ERROR_USAGE, "--columns takes at most %d columns",
					 MAX_COLUMNS);
	}
	return finish_columns(columns) ? NULL
				       : error_new(ERROR_USAGE, "--columns needs an addr column");
}
