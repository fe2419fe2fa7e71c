/* Finds a superclass or a field of a class by its name. */
#pragma once

#include <string.h>

#include "index/chains.h"

/* The class itself or the superclass that has this name, or NO_ID. */
static inline uint32_t ancestor_called(const struct index *index, uint32_t class_id,
				       const char *name)
{
	FOR_EACH_ANCESTOR(id, index, class_id)
		if (!strcmp(index_string(index, index_class(index, id)->name), name))
			return id;
	return NO_ID;
}

/* The id of a field that the class itself declares, or NO_ID. `traits` is FIELD_STATIC or 0. */
static inline uint32_t declared_field(const struct index *index, uint32_t class_id,
				      const char *name, unsigned traits)
{
	const struct class_record *class = index_class(index, class_id);
	for (uint32_t i = 0; i < class->field_count; i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		if ((field->traits & FIELD_STATIC) == traits &&
		    !strcmp(index_string(index, field->name), name))
			return class->first_field + i;
	}
	return NO_ID;
}
