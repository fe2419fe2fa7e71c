/* HotSpot's own description of its structures, read from the target and searchable by name. */
#pragma once

#include "base/error.h"
#include "base/string_pool.h"
#include "model/vm_image.h"

/* A member or static variable of a C++ class, the size of a type, or a constant. */
struct vm_entry {
	uint64_t value; /* an offset, a static's address, a size, or the constant */
	uint8_t width;  /* the bytes to read for a member or static */
	bool present;
	bool is_static;
};

struct vmstructs_row {
	string_id key;   /* "Type::member", "sizeof Type", or a constant's name */
	string_id owner; /* members: the declaring type */
	string_id name;  /* members: without the type */
	string_id type;  /* members: the declared type, unqualified; types: the base class */
	uint64_t value;
	bool is_static;
};

struct vmstructs {
	struct string_pool names;
	VECTOR(struct vmstructs_row) rows;
	struct id_map by_key;
};

struct error *vmstructs_read(const struct vm_image *image, struct vmstructs *tables);
void vmstructs_free(struct vmstructs *tables);

/* The first that exists of several keys, separated by '|'. */
struct vm_entry vmstructs_find(const struct vmstructs *tables, const char *keys);

/* The row of a type, or NULL. */
const struct vmstructs_row *vmstructs_type(const struct vmstructs *tables, const char *name);

/* The size of a member's declared type, or 0 if the tables do not tell. */
uint64_t vmstructs_member_size(const struct vmstructs *tables, const struct vmstructs_row *member);

static inline const char *vmstructs_text(const struct vmstructs *tables, string_id id)
{
	return string_pool_get(&tables->names, id);
}
