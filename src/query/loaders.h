/* The class loaders of an index: what each has defined, and which of them are alike. */
#pragma once

#include "base/cleanup.h"
#include "index/index.h"

/* NO_ID if the index does not tell, or the class is not loaded. */
uint32_t loader_of_class(const struct index *index, uint32_t class_id);

/* How other answers refer to a loader. Strings belong to the index. */
struct loader_label {
	const char *name; /* its own, or else that of its class; NULL if neither is known */
	uint64_t object;
	bool is_class_name;
	bool is_built_in; /* the bootstrap, platform or application loader */
};

/* Takes NO_ID. */
struct loader_label label_of_loader(const struct index *index, uint32_t loader);

struct loader_total {
	uint32_t id;
	uint32_t group;
	uint64_t metaspace;
	uint32_t classes; /* hidden ones too, and no array classes */
	uint32_t hidden_classes;
	uint32_t array_classes;
	VECTOR(string_id) duplicates; /* the names of its classes that other loaders define too */
};

/* The loaders whose classes have one name. */
struct loader_group {
	uint32_t first_loader; /* an id */
	uint32_t loaders;
	uint64_t classes;
	uint64_t metaspace;
	uint32_t measure; /* the least sure `enum measure` of its loaders */
	bool is_built_in;
	string_id typical_class; /* the name that most of them define, if several do */
	uint32_t typical_count;
	string_id generated_class; /* one of many whose names differ only in numbers, if it has such
				    */
	uint32_t generated_count;
};

struct duplicate_class {
	const char *name;
	uint32_t loaders;
	uint32_t loader; /* one of them */
	bool is_mixed;   /* they are in several groups */
};

struct loader_census {
	VECTOR(struct loader_total) loaders;       /* most metaspace first */
	VECTOR(struct loader_group) groups;        /* likewise, but the bootstrap loader last */
	VECTOR(struct duplicate_class) duplicates; /* most loaders first */
	uint64_t classes;
};

#define AUTO_LOADER_CENSUS AUTO(loader_census_free) struct loader_census

/* Fills a zeroed census, which is to be freed even after an error. */
struct error *loader_census_take(const struct index *index, struct loader_census *census);
void loader_census_free(struct loader_census *census);
