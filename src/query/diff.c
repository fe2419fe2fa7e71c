#include "query/diff.h"

#include <ctype.h>

#include "base/text.h"

#define LAMBDA "$$Lambda$"

/*
 * A hidden class is named "Main$$Lambda/0x7f0c01000a00", and up to JDK 20 a lambda also gets a
 * number in the order of first use, as in "Main$$Lambda$14". Neither lasts from run to run.
 */
static void add_lasting_name(struct text *text, const char *name)
{
	size_t length = strcspn(name, "/["), digits = length;
	while (digits && isdigit((uint8_t)name[digits - 1]))
		digits--;
	bool is_numbered = digits < length && digits >= strlen(LAMBDA) &&
			   !strncmp(name + digits - strlen(LAMBDA), LAMBDA, strlen(LAMBDA));
	text_bytes(text, name, is_numbered ? digits - 1 : length);
	text_add(text, name + strcspn(name, "["));
}

static void add_total(struct class_amount *amount, const struct class_total *total)
{
	amount->instances += total->instances;
	amount->bytes += total->bytes;
	amount->classes++;
}

struct error *diff_add(struct diff *diff, enum diff_side side, const struct histogram *histogram)
{
	AUTO_TEXT name = { 0 };
	VECTOR_FOR_EACH(total, &histogram->classes) {
		name.count = 0;
		add_lasting_name(&name, total->name);
		string_id key = string_pool_intern(&diff->names, text_string(&name), name.count);
		if (id_map_get(&diff->by_name, key) == NO_ID) {
			id_map_put(&diff->by_name, key, diff->changes.count);
			VECTOR_PUSH(&diff->changes, { .key = key });
		}
		if (name.failed || diff->names.text.failed || diff->by_name.failed ||
		    diff->changes.failed)
			return error_out_of_memory();
		add_total(&diff->changes.items[id_map_get(&diff->by_name, key)].sides[side], total);
		add_total(&diff->total.sides[side], total);
	}
	return NULL;
}

static int compare_changes(const void *left, const void *right)
{
	const struct class_change *a = left, *b = right;
	if (bytes_delta(a) != bytes_delta(b))
		return COMPARE(bytes_delta(b), bytes_delta(a));
	return COMPARE(instances_delta(b), instances_delta(a)) ?: strcmp(a->name, b->name);
}

void diff_rank(struct diff *diff)
{
	size_t kept = 0;
	VECTOR_FOR_EACH(change, &diff->changes) {
		change->name = string_pool_get(&diff->names, change->key);
		if (instances_delta(change) || bytes_delta(change))
			diff->changes.items[kept++] = *change;
	}
	diff->changes.count = kept;
	VECTOR_SORT(&diff->changes, compare_changes);
}

void diff_free(struct diff *diff)
{
	string_pool_free(&diff->names);
	id_map_free(&diff->by_name);
	vector_free(&diff->changes);
}
