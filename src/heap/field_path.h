/* The value that a chain of field names leads to, from a class or an object. */
#pragma once

#include "heap/values.h"

struct named_value {
	const struct field_record *field; /* that holds it; NULL at the start of a chain */
	uint32_t declared_in;
	struct value value;
};

/*
 * Follows names such as ".manager.sessions", or none. As in Java, a subclass's field hides that of
 * its superclass. A java.lang.Class offers the static fields of its class before its own fields.
 */
struct error *follow_field_path(const struct graph *graph, const char *path,
				struct named_value *place);

/* Says why a value that is not an object cannot serve as one. */
struct error *require_object(const struct graph *graph, const struct named_value *place);
