/*
 * Finds the classes and methods that a user names. A name is written as the text output shows it,
 * or with / between packages. If no class has it in full, the package may be left out.
 * An error says what was not found, and suggests the nearest name.
 */
#pragma once

#include "base/text.h"
#include "index/index.h"

#define MAX_SUGGESTED_LENGTH 256

/* Levenshtein's distance, ignoring case. Both are at most MAX_SUGGESTED_LENGTH long. */
size_t edit_distance(const char *a, const char *b);

/*
 * Appends `before`, then a name of the target in the form that the user is shown, so that a name
 * with escapes can be copied from the output into a query. The command line passes text_name().
 */
typedef void name_writer(struct text *text, const char *before, const char *raw);

struct class_match {
	uint64_t klass; /* first, as matches are sorted by it */
	uint32_t id;
};

struct class_matches {
	VECTOR(struct class_match);
};

/* The classes of one name, which several loaders may define, by Klass address. At least one. */
struct error *find_classes(const struct index *index, const char *query, name_writer *show,
			   struct class_matches *matches);

/*
 * Takes CLASS, CLASS.METHOD or CLASS::METHOD, then perhaps a descriptor.
 * The ids of the matching methods become keys of `methods`.
 */
struct error *find_methods(const struct index *index, const char *query, name_writer *show,
			   struct id_map *methods);
