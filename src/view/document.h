/*
 * A JSON document under construction. A node belongs to its document. After a failed allocation
 * nodes may be NULL; adding to them is harmless, and writing the document fails the text.
 */
#ifndef JCOREADDR_VIEW_DOCUMENT_H
#define JCOREADDR_VIEW_DOCUMENT_H

#include "view/row.h"

struct document {
	struct json_object *root;
	bool failed;
};

struct node {
	struct document *document;
	struct json_object *value;
};

#define AUTO_DOCUMENT AUTO(document_free) struct document

/* Gives a zeroed document its root object. */
struct node document_begin(struct document *document);
void document_free(struct document *document);

/* Each adds a member to an object, or with a NULL key an element to an array. */
struct node node_object(struct node parent, const char *key);
struct node node_array(struct node parent, const char *key);
void node_string(struct node parent, const char *key, const char *raw);
void node_number(struct node parent, const char *key, uint64_t value);
void node_address(struct node parent, const char *key, uint64_t address);
void node_range(struct node object, struct range range);
void node_bool(struct node parent, const char *key, bool value);

/* A value that is written as JSON already. CSV shows it as that text. */
void node_json(struct node parent, const char *key, struct text *json);

/* One line of JSON, or CSV rows of `key,value` with keys such as heap.spaces.0.name. */
void document_write(const struct document *document, enum format format, struct text *text);

#endif
