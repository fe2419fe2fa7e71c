/* The likely causes of a crash, from a table of rules. */
#pragma once

#include "hserr/log.h"

#define MAX_EVIDENCE 5
#define MAX_CAUSES 4

struct cause {
	const char *rule; /* its name in JSON */
	const char *title;
	const char *advice;
	line_number evidence[MAX_EVIDENCE]; /* ascending */
	size_t evidence_count;
};

/* The most specific first. Gives how many fit. */
size_t find_causes(const struct crash_log *log, struct cause causes[MAX_CAUSES]);
