#include "trace/dialect.h"

#include "base/text.h"

#define SAMPLE_MATCHES 200
#define CONVINCING_MATCHES 8
#define SHORTEST_ADDRESS 6

/* Of the syntaxes that read equally many lines, the first wins. */
static const struct syntax syntaxes[] = {
	{ "pinatrace", parse_pinatrace, false },
	{ "pin-stamped", parse_stamped, false },
	{ "data-accessed", parse_data_accessed, false },
	{ "lackey", parse_lackey, false },
	{ "drcachesim", parse_drcachesim, false },
	{ "memtrace", parse_memtrace, false },
	{ "perf-mem", parse_perf_mem, false },
	{ "csv", NULL, false },
	{ "memtrace-x86", parse_memtrace_x86, false },
	{ "perf-script", parse_perf_script, true },
	{ "list", parse_list, true },
};

static const struct {
	const char *alias;
	const char *name;
} aliases[] = { { "pin", "pinatrace" }, { "perf", "perf-script" }, { "tsv", "csv" } };

struct error *dialect_set_format(struct dialect *dialect, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(aliases); i++)
		name = strcmp(name, aliases[i].alias) ? name : aliases[i].name;
	AUTO_TEXT names = { 0 };
	for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
		if (!strcmp(name, syntaxes[i].name)) {
			dialect->syntax = &syntaxes[i];
			return NULL;
		}
		text_format(&names, "%s%s", i ? ", " : "", syntaxes[i].name);
	}
	return error_new(ERROR_USAGE, "--trace-format takes %s; not '%s'", text_string(&names),
			 name);
}

struct error *dialect_set_columns(struct dialect *dialect, const char *names)
{
	return columns_from_names(&dialect->columns, names) ?: dialect_set_format(dialect, "csv");
}

bool dialect_is_settled(const struct dialect *dialect)
{
	return dialect->any_hex ||
	       (dialect->syntax && (dialect->syntax->parse || dialect->columns.count));
}

struct votes {
	unsigned matches[COUNT_OF(syntaxes)];
	size_t leader;
	bool table_has_rows;
};

/* A convincing number of lines of a strong syntax outweighs any number of a weak one. */
static uint64_t weight(const struct votes *votes, size_t syntax)
{
	unsigned matches = votes->matches[syntax];
	return (uint64_t)(!syntaxes[syntax].weak && matches >= CONVINCING_MATCHES) << 32 | matches;
}

/* Programs print plain numbers too, so those are no sign of a list. */
static bool is_surely_hex(struct scan line)
{
	struct scan word;
	uint64_t number;
	scan_word(&line, &word);
	return word_contains(word, "0x") ||
	       (scan_length(word) >= SHORTEST_ADDRESS && !word_is_decimal(word, &number));
}

static void count_line(struct votes *votes, const struct dialect *dialect, struct scan line)
{
	for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
		struct access access = { 0 };
		const struct syntax *syntax = &syntaxes[i];
		if ((dialect->syntax && syntax != dialect->syntax) ||
		    (!syntax->parse && !dialect->columns.count) ||
		    (syntax->parse == parse_list && !is_surely_hex(line)))
			continue;
		if (parse_line(syntax, &dialect->columns, line, &access) < LINE_INSTRUCTION)
			continue;
		votes->matches[i]++;
		votes->table_has_rows |= !syntax->parse;
		if (weight(votes, i) > weight(votes, votes->leader) ||
		    (weight(votes, i) == weight(votes, votes->leader) && i < votes->leader))
			votes->leader = i;
	}
}

void dialect_recognise(struct dialect *dialect, struct scan lines, bool must_decide)
{
	struct votes votes = { 0 };
	struct dialect trial = *dialect;
	for (struct scan line;
	     (syntaxes[votes.leader].weak || votes.matches[votes.leader] < SAMPLE_MATCHES) &&
	     scan_line(&lines, &line);) {
		bool empty = line_is_empty(&line);
		struct column_roles header;
		if (!votes.table_has_rows && columns_from_header(&header, line))
			trial.columns = header;
		else if (!empty)
			count_line(&votes, &trial, line);
	}
	trial.syntax = &syntaxes[votes.leader];
	unsigned needed = trial.syntax->weak && !must_decide ? CONVINCING_MATCHES : 1;
	if (votes.matches[votes.leader] >= needed)
		*dialect = trial;
}
