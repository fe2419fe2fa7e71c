/*
 * How the instances of each class changed from one heap to another. The heaps may be of different
 * runs, in which no address means the same, so classes are matched by their names alone.
 */
#pragma once

#include "query/histogram.h"

enum diff_side {
	DIFF_OLD,
	DIFF_NEW,
	DIFF_SIDES,
};

struct class_amount {
	uint64_t instances;
	uint64_t bytes;
	uint64_t classes; /* that have the name, and instances */
};

/* The classes of one name. That of a hidden class is without its address and its number. */
struct class_change {
	string_id key;
	const char *name; /* set by diff_rank() */
	struct class_amount sides[DIFF_SIDES];
};

struct diff {
	struct string_pool names;
	struct id_map by_name;
	VECTOR(struct class_change) changes;
	struct class_change total;
	bool is_approximate; /* a heap was not read whole */
};

#define AUTO_DIFF AUTO(diff_free) struct diff

/* Adds one side to a diff that began zeroed. The histogram and its index may then be freed. */
struct error *diff_add(struct diff *diff, enum diff_side side, const struct histogram *histogram);

/* After both sides: keeps only the classes that changed, those that grew most first. */
void diff_rank(struct diff *diff);

void diff_free(struct diff *diff);

static inline int64_t instances_delta(const struct class_change *change)
{
	return (int64_t)(change->sides[DIFF_NEW].instances - change->sides[DIFF_OLD].instances);
}

static inline int64_t bytes_delta(const struct class_change *change)
{
	return (int64_t)(change->sides[DIFF_NEW].bytes - change->sides[DIFF_OLD].bytes);
}

static inline int64_t classes_delta(const struct class_change *change)
{
	return (int64_t)(change->sides[DIFF_NEW].classes - change->sides[DIFF_OLD].classes);
}
