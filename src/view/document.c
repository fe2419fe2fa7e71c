#include "view/document.h"

#include <json.h>

struct node document_begin(struct document *document)
{
	document->root = json_object_new_object();
	document->failed = !document->root;
	return (struct node){ document, document->root };
}

void document_free(struct document *document)
{
	json_object_put(document->root);
}

static struct node attach(struct node parent, const char *key, struct json_object *value)
{
	if (!parent.value || !value ||
	    (key ? json_object_object_add(parent.value, key, value)
		 : json_object_array_add(parent.value, value))) {
		json_object_put(value);
		value = NULL;
		parent.document->failed = true;
	}
	return (struct node){ parent.document, value };
}

struct node node_object(struct node parent, const char *key)
{
	return attach(parent, key, json_object_new_object());
}

struct node node_array(struct node parent, const char *key)
{
	return attach(parent, key, json_object_new_array());
}

/* json-c would pass invalid UTF-8 through. */
static int serialize_string(struct json_object *string, struct printbuf *out, int level, int flags)
{
	(void)level;
	(void)flags;
	AUTO_TEXT text = { 0 };
	text_json(&text, json_object_get_string(string));
	return text.failed ? -1 : printbuf_memappend(out, text.items, (int)text.count);
}

void node_string(struct node parent, const char *key, const char *raw)
{
	struct node string = attach(parent, key, json_object_new_string(raw));
	if (string.value)
		json_object_set_serializer(string.value, serialize_string, NULL, NULL);
}

static int serialize_verbatim(struct json_object *string, struct printbuf *out, int level,
			      int flags)
{
	(void)level;
	(void)flags;
	return printbuf_memappend(out, json_object_get_string(string),
				  json_object_get_string_len(string));
}

void node_json(struct node parent, const char *key, struct text *json)
{
	struct node string = attach(parent, key, json_object_new_string(text_string(json)));
	parent.document->failed |= json->failed;
	if (string.value)
		json_object_set_serializer(string.value, serialize_verbatim, NULL, NULL);
}

void node_number(struct node parent, const char *key, uint64_t value)
{
	attach(parent, key, json_object_new_uint64(value));
}

void node_address(struct node parent, const char *key, uint64_t address)
{
	AUTO_TEXT text = { 0 };
	text_address(&text, "", address);
	node_string(parent, key, text_string(&text));
	parent.document->failed |= text.failed;
}

void node_range(struct node object, struct range range)
{
	node_address(object, "start", range.start);
	node_address(object, "end", range.end);
}

void node_bool(struct node parent, const char *key, bool value)
{
	attach(parent, key, json_object_new_boolean(value));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the documents that we build */
static void flatten(struct json_object *value, struct text *path, struct text *text)
{
	size_t length = path->count;
	if (json_object_is_type(value, json_type_object)) {
		struct json_object_iterator end = json_object_iter_end(value);
		for (struct json_object_iterator member = json_object_iter_begin(value);
		     !json_object_iter_equal(&member, &end); json_object_iter_next(&member)) {
			text_name(path, length ? "." : "", json_object_iter_peek_name(&member));
			flatten(json_object_iter_peek_value(&member), path, text);
			path->count = length;
		}
	} else if (json_object_is_type(value, json_type_array)) {
		for (size_t i = 0; i < json_object_array_length(value); i++) {
			text_number(path, ".", i);
			flatten(json_object_array_get_idx(value, i), path, text);
			path->count = length;
		}
	} else {
		const char *string = json_object_get_string(value);
		text_format(text, "%s,", text_string(path));
		text_csv(text, string ? string : "");
		text_char(text, '\n');
		text->failed |= !string || path->failed;
	}
}

void document_write(const struct document *document, enum format format, struct text *text)
{
	if (document->failed) {
		text->failed = true;
	} else if (format == FORMAT_CSV) {
		AUTO_TEXT path = { 0 };
		text_add(text, "key,value\n");
		flatten(document->root, &path, text);
	} else {
		const char *json =
			json_object_to_json_string_ext(document->root, JSON_C_TO_STRING_PLAIN);
		text->failed |= !json;
		text_format(text, "%s\n", json ? json : "");
	}
}
