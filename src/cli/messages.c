#include "config.h"

#include "cli/messages.h"

#include <stdio.h>

#include "emit/escape.h"

#define ERASE_LINE "\r\033[K"

static const char *shown_stage;
static unsigned shown_percent;

void print_message(const char *tag, const char *message)
{
	AUTO_TEXT text = { 0 };
	text_name(&text, "", message);
	const char *safe = text_string(&text);
	fprintf(stderr, PACKAGE_NAME ": %s%s%s\n", tag, *tag ? ": " : "",
		text.failed ? "out of memory" : safe);
}

void print_error(struct error *err)
{
	print_message("", error_message(err));
	error_free(err);
}

void show_progress(const char *stage, uint64_t done, uint64_t total)
{
	unsigned percent = total ? (unsigned)(100.0 * (double)MIN(done, total) / (double)total) : 0;
	if (stage == shown_stage && percent == shown_percent)
		return;
	shown_stage = stage;
	shown_percent = percent;
	if (total)
		fprintf(stderr, ERASE_LINE "%s %u%%", stage, percent);
	else
		fprintf(stderr, ERASE_LINE "%s", stage);
}

void clear_progress(void)
{
	if (shown_stage)
		fputs(ERASE_LINE, stderr);
	shown_stage = NULL;
}
