/* The names that are known to be harmless, and the forms that a secret takes in free text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct piece {
	char *start;
	size_t length; /* 0 for none */
};

enum name_kind {
	NAME_OF_PROPERTY,
	NAME_OF_FLAG,
	NAME_OF_ARGUMENT,
	NAME_OF_VARIABLE,
	NAME_OF_OPTIONS_VARIABLE, /* it holds options of the JVM, each with its own name */
	NAME_OF_LAUNCHER_OPTION,
	NAME_IN_TEXT,
};

bool is_harmless_name(enum name_kind kind, const char *name, size_t length);

/*
 * Whether a name suggests a secret. This only hides more: other values are not shown because of it.
 */
bool is_secret_name(const char *name, size_t length);

/*
 * The first value at or after `from` in NAME=VALUE, in a URL's USER:VALUE@, or after a secret name
 * and a colon or a blank. With `only_secret_names`, NAME too must be one.
 */
struct piece find_secret_form(char *from, bool only_secret_names);
