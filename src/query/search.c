#include "query/search.h"

#include <ctype.h>

#include "model/java_types.h"
#include "query/names.h"

#define MAX_LISTED_CLASSES 8

/* Whether the name is the query, or with `any_package` ends in a dot and the query. */
static bool name_matches(struct text *scratch, const char *raw, const char *query,
			 name_writer *show, bool any_package)
{
	if (strcmp(raw, query) == 0)
		return true;
	scratch->count = 0;
	show(scratch, "", raw);
	const char *shown = text_string(scratch);
	size_t shown_length = strlen(shown), length = strlen(query);
	if (length > shown_length)
		return false;
	const char *tail = shown + shown_length - length;
	if (tail != shown && !(any_package && tail[-1] == '.'))
		return false;
	for (size_t i = 0; i < length; i++) {
		if (tail[i] != query[i] && !(tail[i] == '.' && query[i] == '/'))
			return false;
	}
	return true;
}

static void match_classes(const struct index *index, const char *query, name_writer *show,
			  bool any_package, struct class_matches *matches)
{
	AUTO_TEXT scratch = { 0 };
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		if (name_matches(&scratch, class_name(index, id), query, show, any_package))
			VECTOR_PUSH(matches, { index_class(index, id)->address, id });
	}
	matches->failed |= scratch.failed;
}

size_t edit_distance(const char *a, const char *b)
{
	size_t costs[MAX_SUGGESTED_LENGTH + 1];
	size_t length = strlen(b);
	for (size_t j = 0; j <= length; j++)
		costs[j] = j;
	for (; *a; a++) {
		size_t diagonal = costs[0]++;
		for (size_t j = 1; j <= length; j++) {
			bool differ = tolower((uint8_t)*a) != tolower((uint8_t)b[j - 1]);
			size_t cost = MIN(diagonal + differ, MIN(costs[j], costs[j - 1]) + 1);
			diagonal = costs[j];
			costs[j] = cost;
		}
	}
	return costs[length];
}

struct suggestion {
	const char *query;
	const char *name; /* NULL until a near one is seen */
	size_t distance;
};

/* Compares the query with `part` of a name. */
static void consider(struct suggestion *best, const char *name, const char *part)
{
	size_t length = strlen(best->query);
	if (length > MAX_SUGGESTED_LENGTH || strlen(part) > MAX_SUGGESTED_LENGTH)
		return;
	size_t distance = edit_distance(part, best->query);
	if (distance > length / 3 + 1)
		return;
	if (!best->name || distance < best->distance ||
	    (distance == best->distance && strcmp(name, best->name) < 0)) {
		best->name = name;
		best->distance = distance;
	}
}

static const char *after_last(const char *name, char separator)
{
	const char *last = strrchr(name, separator);
	return last ? last + 1 : name;
}

static struct error *no_such_class(const struct index *index, const char *query)
{
	struct suggestion best = { .query = query };
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		const char *name = class_name(index, id);
		consider(&best, name, name);
		consider(&best, name, after_last(name, '.'));
		consider(&best, name, after_last(name, '$'));
	}
	if (best.name)
		return error_new(ERROR_NOT_FOUND, "no class named %s; did you mean %s?", query,
				 best.name);
	return error_new(ERROR_NOT_FOUND,
			 "no class named %s; `jcoreaddr histo` lists the classes with instances",
			 query);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Refuses a query that matched classes of several names, and lists the names. */
static struct error *check_one_name(const struct index *index, const char *query,
				    const struct class_matches *matches)
{
	AUTO(vector_free) VECTOR(const char *) names = { 0 };
	VECTOR_FOR_EACH(match, matches)
		VECTOR_PUSH(&names, class_name(index, match->id));
	VECTOR_SORT(&names, compare_names);

	AUTO_TEXT list = { 0 };
	size_t distinct = 0;
	for (size_t i = 0; i < names.count; i++) {
		if (i && strcmp(names.items[i], names.items[i - 1]) == 0)
			continue;
		if (distinct++ < MAX_LISTED_CLASSES)
			text_format(&list, "%s%s", i ? ", " : "", names.items[i]);
	}
	if (names.failed)
		return error_out_of_memory();
	if (distinct == 1)
		return NULL;
	return error_new(ERROR_USAGE, "%s is ambiguous; give one of %s%s", query,
			 text_string(&list), distinct > MAX_LISTED_CLASSES ? ", ..." : "");
}

/* Turns "[[I" or "[LFoo;", as jmap prints them, into a type name. Other queries are kept. */
static const char *as_type_name(struct text *name, const char *query)
{
	size_t dimensions = strspn(query, "[");
	const char *element = query + dimensions;
	if (dimensions && *element == 'L')
		text_bytes(name, element + 1, strcspn(element + 1, ";"));
	else if (dimensions && primitive_name(*element) && !element[1])
		text_add(name, primitive_name(*element));
	else
		return query;
	while (dimensions--)
		text_add(name, "[]");
	return text_string(name);
}

struct error *find_classes(const struct index *index, const char *query, name_writer *show,
			   struct class_matches *matches)
{
	AUTO_TEXT name = { 0 };
	query = as_type_name(&name, query);
	match_classes(index, query, show, false, matches);
	if (!matches->count)
		match_classes(index, query, show, true, matches);
	if (matches->failed)
		return error_out_of_memory();
	if (!matches->count)
		return no_such_class(index, query);
	VECTOR_SORT(matches, compare_by_start);
	return check_one_name(index, query, matches);
}

struct method_query {
	const char *class_name;
	const char *name;       /* NULL for every method */
	const char *descriptor; /* its beginning; may be "" */
};

static struct error *match_methods(const struct index *index, struct method_query query,
				   name_writer *show, const struct class_matches *classes,
				   struct id_map *methods)
{
	AUTO(id_map_free) struct id_map holders = { 0 };
	VECTOR_FOR_EACH(class, classes)
		id_map_visit(&holders, class->id);

	AUTO_TEXT scratch = { 0 };
	struct suggestion best = { .query = query.name };
	for (uint32_t id = 0; id < index_count(index, SECTION_METHODS); id++) {
		if (id_map_get(&holders, index_method(index, id)->class_id) == NO_ID)
			continue;
		struct method_names names = method_names(index, id);
		if (query.name)
			consider(&best, names.name, names.name);
		if ((!query.name || name_matches(&scratch, names.name, query.name, show, false)) &&
		    strncmp(names.descriptor, query.descriptor, strlen(query.descriptor)) == 0)
			id_map_visit(methods, id);
	}
	if (classes->failed || holders.failed || scratch.failed || methods->failed)
		return error_out_of_memory();
	if (methods->count || !query.name)
		return NULL;
	if (best.name)
		return error_new(ERROR_NOT_FOUND, "%s declares no method %s%s; did you mean %s.%s?",
				 query.class_name, query.name, query.descriptor, query.class_name,
				 best.name);
	return error_new(ERROR_NOT_FOUND,
			 "%s declares no method %s%s; give the class alone to list its compiled "
			 "methods",
			 query.class_name, query.name, query.descriptor);
}

/* Cuts the method's name off `text`, which is left holding the class. NULL if there is none. */
static const char *split_method(char *text)
{
	char *colons = strstr(text, "::");
	char *separator = colons ? colons : strrchr(text, '.');
	if (!separator)
		return NULL;
	*separator = '\0';
	return separator + (colons ? 2 : 1);
}

struct error *find_methods(const struct index *index, const char *query, name_writer *show,
			   struct id_map *methods)
{
	size_t length = strcspn(query, "(");
	AUTO_FREE char *whole = strndup(query, length);
	AUTO_FREE char *holder = strndup(query, length);
	if (!whole || !holder)
		return error_out_of_memory();
	const char *name = split_method(holder);

	/* "a.B" may be a class or a method. Both are tried before packages are left out. */
	const struct method_query readings[] = {
		{ whole, NULL, query + length },
		{ holder, name, query + length },
	};
	AUTO(vector_free) struct class_matches classes = { 0 };
	for (int any_package = 0; any_package <= 1; any_package++) {
		for (size_t i = 0; i < COUNT_OF(readings); i++) {
			match_classes(index, readings[i].class_name, show, any_package, &classes);
			if (classes.count || classes.failed)
				return match_methods(index, readings[i], show, &classes, methods);
		}
	}
	/* By convention, only a class's name starts with a capital. */
	return no_such_class(index, name && !isupper((uint8_t)*name) ? holder : whole);
}
