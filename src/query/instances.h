/* The instances of some classes in one epoch's heap. Strings belong to the index. */
#pragma once

#include "query/search.h"

struct instance {
	uint64_t address;
	uint64_t size;
	const char *space;
	const char *class_name;
	int64_t length; /* -1 unless an array */
};

/* Returns false to end the visit. */
typedef bool instance_visitor(const struct instance *instance, void *context);

/* Visits by ascending address. Instances of subclasses are not visited. */
struct error *visit_instances(const struct index *index, uint32_t epoch,
			      const struct class_matches *classes, instance_visitor *visit,
			      void *context);
