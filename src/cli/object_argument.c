/* The argument that names an object: an address or a class, and then perhaps fields. */
#include <ctype.h>
#include <inttypes.h>

#include "base/hex.h"
#include "cli/heap_command.h"
#include "query/names.h"
#include "view/label.h"

#define MAX_LISTED_LOADERS 8

static struct error *read_address(const struct request *request, uint64_t *address)
{
	const char *word = request->arguments[0];
	return parse_address(request, word, strcspn(word, "."), SIZE_MAX, address);
}

/* No Java name starts with a digit, so such a word can only be meant as an address. */
static bool must_be_address(const struct request *request)
{
	const char *word = request->arguments[0];
	return isdigit((uint8_t)*word) || !*word || request->switches & SWITCH_NARROW;
}

struct error *check_object_argument(const struct request *request)
{
	uint64_t address;
	return must_be_address(request) ? read_address(request, &address) : NULL;
}

static struct error *find_at_address(const struct session *session, const struct graph *graph,
				     uint64_t address, struct heap_item *object)
{
	bool is_narrow = session->request.switches & SWITCH_NARROW;
	if (is_narrow && !(graph->vm.traits & VM_COMPRESSED_OOPS))
		return error_new(ERROR_USAGE,
				 "this JVM does not compress oops; leave out --narrow");
	if (is_narrow)
		address = decode_narrow_oop(&graph->vm, address);
	if (graph_object_around(graph, address, object))
		return NULL;
	struct label label = { 0 };
	resolve(session->index, address, LAST_EPOCH, &label.answer);
	AUTO_TEXT text = { 0 };
	label_text(&text, session->index, &label);
	return error_new(ERROR_NOT_FOUND, "0x%" PRIx64 " is not surely in an object: %s", address,
			 text_string(&text));
}

static struct error *refuse_namesakes(const struct graph *graph,
				      const struct class_matches *classes, const char *path)
{
	AUTO_TEXT list = { 0 };
	for (size_t i = 0; i < MIN(classes->count, MAX_LISTED_LOADERS); i++) {
		const struct class_references *class = &graph->classes.items[classes->items[i].id];
		struct heap_item loader;
		text_format(&list, "%s0x%" PRIx64 "%s (", i ? ", " : "", class->mirror, path);
		if (class->loader && graph_object_around(graph, class->loader, &loader))
			text_format(&list, "%s @0x%" PRIx64 ")",
				    class_name(graph->index, shape_class(loader.shape)),
				    class->loader);
		else
			text_add(&list, "the boot loader)");
	}
	return error_new(ERROR_USAGE, "%zu class loaders define %s; give one of %s%s",
			 classes->count, class_name(graph->index, classes->items->id),
			 text_string(&list), classes->count > MAX_LISTED_LOADERS ? ", ..." : "");
}

/* By convention a class's name is the first with a capital, so an error is about that one. */
static size_t likely_class_length(const char *word)
{
	size_t length = 0;
	for (bool is_class = false; word[length] && !is_class;) {
		length += word[length] == '.';
		is_class = isupper((uint8_t)word[length]);
		length += strcspn(word + length, ".");
	}
	return length;
}

static struct error *find_by_prefix(const struct index *index, const char *word, size_t length,
				    struct class_matches *classes)
{
	AUTO_FREE char *name = strndup(word, length);
	return name ? find_classes(index, name, text_name, classes) : error_out_of_memory();
}

/* The class is the longest start of the word that names one. The rest is left in `path`. */
static struct error *find_mirror(const struct graph *graph, const char *word,
				 struct heap_item *mirror, const char **path)
{
	AUTO(vector_free) struct class_matches classes = { 0 };
	for (*path = word + strlen(word);; *path = memrchr(word, '.', *path - word)) {
		if (!*path)
			return find_by_prefix(graph->index, word, likely_class_length(word),
					      &classes);
		struct error *err = find_by_prefix(graph->index, word, *path - word, &classes);
		if (!err)
			break;
		if (error_code(err) != ERROR_NOT_FOUND)
			return err;
		error_free(err);
	}
	if (classes.count > 1)
		return refuse_namesakes(graph, &classes, *path);
	uint64_t address = graph->classes.items[classes.items->id].mirror;
	if (!address || !graph_object_around(graph, address, mirror))
		return error_new(ERROR_LACKING, "the java.lang.Class of %s is not in the heap",
				 class_name(graph->index, classes.items->id));
	return NULL;
}

/* If `classes` is given and the whole word names a class, this fills that and not the place. */
static struct error *open_named(struct session *session, struct graph *graph,
				struct named_value *place, struct class_matches *classes)
{
	struct request *request = &session->request;
	const char *word = request->arguments[0], *path = word + strcspn(word, ".");
	uint64_t address = 0;
	bool is_hex = parse_hex(word, path, &address) == path;
	/* If the address is in no object, the error names it, which may take native symbols. */
	request->target.address_count = is_hex && !(request->switches & SWITCH_NARROW);
	request->target.addresses = request->target.address_count ? &address : NULL;
	struct error *err = check_object_argument(request) ?: open_heap(session, graph);
	request->target.addresses = NULL;
	request->target.address_count = 0;
	if (err)
		return err;
	*place = (struct named_value){ .value.kind = VALUE_OBJECT };
	struct heap_item *object = &place->value.object;
	if (must_be_address(request) || (is_hex && graph_object_around(graph, address, object)))
		return find_at_address(session, graph, address, object)
			       ?: follow_field_path(graph, path, place);

	if (classes) {
		error_free(find_classes(graph->index, word, text_name, classes));
		if (classes->count)
			return NULL;
	}

	/* Words such as Cafe and de.example.Main start as an address would. */
	err = find_mirror(graph, word, object, &path);
	if (err && error_code(err) == ERROR_NOT_FOUND && is_hex && !strchr(word, '.') &&
	    !isupper((uint8_t)*word)) {
		error_free(err);
		return find_at_address(session, graph, address, object);
	}
	return err ?: follow_field_path(graph, path, place);
}

struct error *open_value(struct session *session, struct graph *graph, struct named_value *place)
{
	return open_named(session, graph, place, NULL);
}

struct error *open_object(struct session *session, struct graph *graph, struct heap_item *object)
{
	return open_object_or_classes(session, graph, object, NULL);
}

struct error *open_object_or_classes(struct session *session, struct graph *graph,
				     struct heap_item *object, struct class_matches *classes)
{
	struct named_value place;
	struct error *err = open_named(session, graph, &place, classes);
	if (err || (classes && classes->count))
		return err;
	err = require_object(graph, &place);
	if (!err)
		*object = place.value.object;
	return err;
}
