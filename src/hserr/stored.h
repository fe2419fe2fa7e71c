/* A parsed log as the records of an index, and back. formats/index.md lists groups and members. */
#pragma once

#include "hserr/log.h"
#include "model/model.h"

void store_log(const struct crash_log *log, struct model *model);

/* The name of the CPU in a log's records, or 0. */
string_id stored_cpu(const struct crash_record *records, size_t count);

struct string_source {
	const char *(*text)(const void *context, string_id id);
	const void *context;
};

/* Fills a zeroed log, whose strings are the source's. The records are untrusted. */
struct error *load_log(struct crash_log *log, const struct crash_record *records, size_t count,
		       struct string_source strings);
