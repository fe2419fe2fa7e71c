#include "index/answer.h"

const char *answer_status_name(enum answer_status status)
{
	static const char *const names[] = { "exact", "approximate", "unknown" };
	return names[status];
}

const char *answer_kind_name(enum answer_kind kind)
{
	static const char *const names[KIND_COUNT] = {
		"object",   "heap", "compiled", "interpreter", "stub",
		"metadata", "gc",   "stack",    "native",      "unmapped",
	};
	return names[kind];
}

const char *answer_part_name(enum answer_part part)
{
	static const char *const names[] = {
		NULL,      "header",  "length", "field", "static",
		"element", "padding", "code",   "stubs", "data",
	};
	return names[part];
}
