/* What the caller of the HPROF writer chooses, and what it learns. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct hprof_options {
	bool redact; /* zeroes all but references */
	unsigned jobs;
	uint64_t time; /* of the core, in milliseconds since 1970 */
	void (*progress)(const char *stage, uint64_t done, uint64_t total); /* may be NULL */
};

struct hprof_losses {
	uint64_t references; /* of live objects; written as null */
	uint64_t objects;    /* whose bytes the core lacks */
	uint64_t cut_arrays; /* too long for a record */
	uint64_t cut_stacks; /* of Java threads whose frames end early */
};
